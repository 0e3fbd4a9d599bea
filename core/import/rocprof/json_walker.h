#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/input/byte_sink.h"

namespace tracelane {

// The text of one JSON value. Its readers give nothing for a value of another kind.
class JsonText {
 public:
  explicit JsonText(std::string_view text = {}) : text_(text) {}

  // Each look-up passes over the members before it.
  JsonText operator[](std::string_view key) const;
  // Takes the next item off an array or an object, with its key if it has one. False after the
  // last.
  bool takeItem(std::string_view& key, JsonText& value);

  [[nodiscard]] std::optional<int64_t> integer() const;
  [[nodiscard]] int64_t integerOr0() const { return integer().value_or(0); }
  [[nodiscard]] std::string text() const;

 private:
  std::string_view text_;
};

// Streams a JSON document that is too large to hold, stepping into the arrays and objects that a
// subclass asks for.
class JsonWalker : public BufferedSink {
 protected:
  enum class Ending : uint8_t { kWhole, kCutOff, kDamaged };
  // The keys down to a value. That of the root, or of an array's item, is empty.
  using Path = std::vector<std::string>;

  virtual bool enters(const Path& path, bool isArray) = 0;
  virtual void onValue(const Path& path, JsonText value) = 0;
  virtual void onLeave(const Path& path) = 0;
  virtual void onEnd(Ending ending, uint64_t offset) = 0;

 private:
  size_t consume(std::string_view bytes, bool atEnd) final;
  void close(std::string_view rest) final;
  // Gives how many bytes it took, or 0 where it needs more.
  size_t step(std::string_view bytes);
  void leave();

  Path path_;
  // The brackets that close what was entered.
  std::string closers_;
  bool isDamaged_ = false;
};

}  // namespace tracelane
