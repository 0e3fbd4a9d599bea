#include <utility>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/input/containers.h"

namespace tracelane {
namespace {

class Utf16Reader final : public BufferedSink {
 public:
  Utf16Reader(std::unique_ptr<ByteSink> out, bool bigEndian, Notes& notes)
      : out_(std::move(out)), highByte_(bigEndian ? 0 : 1), notes_(&notes) {}

  [[nodiscard]] bool wantsMore() const override { return out_->wantsMore(); }

 private:
  size_t consume(std::string_view bytes, bool atEnd) override {
    const auto unitAt = [&](size_t at) {
      return uint32_t{static_cast<uint8_t>(bytes[at + highByte_])} << 8 |
             static_cast<uint8_t>(bytes[at + 1 - highByte_]);
    };
    std::string utf8;
    size_t at = 0;
    for (; at + (atEnd ? 2 : 4) <= bytes.size(); at += 2) {
      const uint32_t unit = unitAt(at);
      if ((unit & 0xf800) != 0xd800) {
        appendUtf8(utf8, unit);
      } else if (unit < 0xdc00 && at + 4 <= bytes.size() && (unitAt(at + 2) & 0xfc00) == 0xdc00) {
        at += 2;
        appendUtf8(utf8, 0x10000 + ((unit & 0x3ff) << 10 | (unitAt(at) & 0x3ff)));
      } else {
        notes_->add(note::kStringRepaired, offset() + at);
        utf8 += kReplacementCharacter;
      }
    }
    out_->write(utf8);
    return at;
  }

  void close(std::string_view /*rest*/) override { out_->finish(); }

  std::unique_ptr<ByteSink> out_;
  size_t highByte_;
  Notes* notes_;
};

}  // namespace

std::unique_ptr<ByteSink> utf16Reader(std::unique_ptr<ByteSink> out, bool bigEndian, Notes& notes) {
  return std::make_unique<Utf16Reader>(std::move(out), bigEndian, notes);
}

}  // namespace tracelane
