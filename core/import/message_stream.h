#pragma once

#include <vector>

#include "core/base/wire.h"
#include "core/import/host_draft.h"
#include "core/input/byte_sink.h"

namespace tracelane {

// Streams a protobuf message that is too large to hold, stepping into the submessages that a
// subclass asks for. Damage costs the rest of the innermost message, whose end is already known.
class MessageStream : public BufferedSink {
 protected:
  enum class Handling : uint8_t { kSkip, kWhole, kEnter };

  explicit MessageStream(HostDraft& draft) : draft_(&draft) {}

  // `depth` counts the messages entered.
  virtual Handling handling(size_t depth, const WireField& field) = 0;
  // False where the field's content is malformed.
  virtual bool onField(size_t depth, const WireField& field) = 0;
  virtual void onEnter(size_t /*depth*/) {}
  virtual void onLeave(size_t /*depth*/) {}
  virtual void onEnd() = 0;
  // A hot loop's chance at the front of the open message. Returns how many bytes it took.
  virtual size_t takeRun(size_t /*depth*/, std::string_view /*bytes*/) { return 0; }

  [[nodiscard]] HostDraft& draft() const { return *draft_; }
  // Of the field being handled.
  [[nodiscard]] uint64_t position() const { return position_; }
  // Whether all up to there has been read, and it lies between the outermost message's fields.
  bool isBetweenFieldsAt(uint64_t offset) {
    return drain() && ends_.empty() && position_ == offset;
  }
  void resumeAt(uint64_t offset) { skipTo(position_ = offset); }

 private:
  size_t consume(std::string_view bytes, bool atEnd) final;
  void close(std::string_view rest) final;
  // False when it needs more bytes.
  bool step(std::string_view bytes);
  void leave();
  void skipDamaged();
  void noteDamage();

  HostDraft* draft_;
  uint64_t position_ = 0;
  // Where each entered message ends.
  std::vector<uint64_t> ends_;
  std::optional<uint64_t> firstDamage_;
};

}  // namespace tracelane
