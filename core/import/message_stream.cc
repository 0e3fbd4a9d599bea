#include "core/import/message_stream.h"

#include "core/base/limits.h"
#include "core/base/note_types.h"
#include "core/import/importers.h"

namespace tracelane {
namespace {

// Far above any file, and low enough that adding lengths cannot overflow.
constexpr uint64_t kNoEnd = uint64_t{1} << 60;

}  // namespace

size_t MessageStream::consume(std::string_view bytes, bool /*atEnd*/) {
  // A skip may have moved the position past these bytes.
  const uint64_t endOffset = offset() + bytes.size();
  while (wantsMore() && position_ <= endOffset) {
    const uint64_t messageEnd = ends_.empty() ? kNoEnd : ends_.back();
    if (position_ == messageEnd) {
      leave();
    } else if (!step(bytes.substr(
                   static_cast<size_t>(position_ - offset()),
                   static_cast<size_t>(std::min(messageEnd, endOffset) - position_)))) {
      break;
    }
  }
  return static_cast<size_t>(std::min(position_, endOffset) - offset());
}

bool MessageStream::step(std::string_view bytes) {
  const size_t depth = ends_.size();
  if (const size_t used = takeRun(depth, bytes)) {
    position_ += used;
    return true;
  }
  const uint64_t room = (ends_.empty() ? kNoEnd : ends_.back()) - position_;
  WireReader field(bytes);
  const bool read = field.next();
  if (!read && field.status() != WireReader::Status::kMalformed && bytes.size() < room)
    return false;
  const uint64_t contentBytes = field->type == WireType::kBytes ? field->value : 0;
  if (!read || contentBytes > room - field->headerBytes) {
    skipDamaged();
    return true;
  }
  const uint64_t fieldEnd = position_ + field->headerBytes + contentBytes;
  const Handling how = handling(depth, *field);
  if (how == Handling::kEnter) {
    onEnter(depth + 1);
    ends_.push_back(fieldEnd);
    position_ += field->headerBytes;
    return true;
  }
  if (how == Handling::kWhole) {
    if (contentBytes > kMaxRecordBytes) {
      throw limitExceeded("the size of one record", kMaxRecordBytes >> 20, "MiB", position_);
    }
    if (!field->isWhole()) return false;
    if (!onField(depth, *field)) noteDamage();
  }
  position_ = fieldEnd;
  return true;
}

void MessageStream::leave() {
  onLeave(ends_.size());
  ends_.pop_back();
}

void MessageStream::skipDamaged() {
  noteDamage();
  if (ends_.empty()) {
    stop();
  } else {
    position_ = ends_.back();
  }
}

void MessageStream::noteDamage() {
  if (!firstDamage_) firstDamage_ = position_;
  draft_->notes.add(note::kDamagedData, position_, "it is not valid protobuf");
}

void MessageStream::close(std::string_view rest) {
  if (firstDamage_ && draft_->host.eventCount == 0) {
    throw Error("malformed",
                "The file is not valid protobuf from byte " + std::to_string(*firstDamage_) +
                    " on, and no event could be read. Copy it again as a binary file.",
                firstDamage_);
  }
  const uint64_t endOffset = offset() + rest.size();
  if (wantsMore() && (position_ != endOffset || !ends_.empty())) reportCut(*draft_, endOffset);
  while (!ends_.empty()) leave();
  onEnd();
}

}  // namespace tracelane
