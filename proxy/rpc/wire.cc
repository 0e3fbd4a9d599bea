#include "proxy/rpc/wire.h"

#include <algorithm>
#include <cstdint>

#include "proxy/base/failure.h"

namespace tracelane {
namespace {

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kLengthDelimited = 2, kFixed32 = 5 };

Failure malformed() {
  return {"bad-reply", "The target's reply is cut short or malformed.",
          "Check that the port belongs to a profiler server."};
}

// Moves bytes from the front of a message to the end of another.
class PieceReader {
 public:
  explicit PieceReader(const Pieces& pieces) : next_(pieces.begin()), end_(pieces.end()) {}

  bool atEnd() {
    while (current_.empty() && next_ != end_) current_ = *next_++;
    return current_.empty();
  }

  void move(uint64_t count, Pieces& destination) {
    while (count > 0) {
      if (atEnd()) throw malformed();
      const size_t size = std::min<uint64_t>(count, current_.size());
      destination.push_back(current_.substr(0, size));
      current_.remove_prefix(size);
      count -= size;
    }
  }

  uint64_t moveVarint(Pieces& destination) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      move(1, destination);
      const auto byte = static_cast<uint8_t>(destination.back().front());
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    throw malformed();
  }

 private:
  Pieces::const_iterator next_;
  Pieces::const_iterator end_;
  std::string_view current_;
};

}  // namespace

SplitMessage splitOffField(const Pieces& message, int fieldNumber) {
  SplitMessage parts;
  for (PieceReader reader(message); !reader.atEnd();) {
    const size_t fieldStart = parts.rest.size();
    const uint64_t tag = reader.moveVarint(parts.rest);
    switch (tag & 7U) {
      case kVarint:
        reader.moveVarint(parts.rest);
        break;
      case kFixed64:
        reader.move(sizeof(uint64_t), parts.rest);
        break;
      case kFixed32:
        reader.move(sizeof(uint32_t), parts.rest);
        break;
      case kLengthDelimited: {
        const uint64_t length = reader.moveVarint(parts.rest);
        const bool wanted = tag >> 3U == static_cast<uint64_t>(fieldNumber);
        if (wanted) parts.rest.resize(fieldStart);
        reader.move(length, wanted ? parts.field : parts.rest);
        break;
      }
      default:
        throw malformed();
    }
  }
  return parts;
}

}  // namespace tracelane
