#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/input/containers.h"

namespace tracelane {
namespace {

class Utf16Reader final : public BufferedSink {
 public:
  Utf16Reader(std::unique_ptr<ByteSink> out, bool bigEndian, Notes& notes)
      : out_(std::move(out)),
        converter_(iconv_open("UTF-8", bigEndian ? "UTF-16BE" : "UTF-16LE")),
        notes_(&notes) {}
  ~Utf16Reader() override { iconv_close(converter_); }

  [[nodiscard]] bool wantsMore() const override { return out_->wantsMore(); }

 private:
  static constexpr size_t kUnitBytes = 2;

  size_t consume(std::string_view bytes, bool atEnd) override {
    // A unit gives at most three bytes.
    std::string utf8(bytes.size() / kUnitBytes * 3, '\0');
    char* from = const_cast<char*>(bytes.data());
    size_t fromBytes = bytes.size();
    char* to = utf8.data();
    size_t toBytes = utf8.size();
    while (iconv(converter_, &from, &fromBytes, &to, &toBytes) == static_cast<size_t>(-1)) {
      const bool awaitsRest = errno == EINVAL && !atEnd;
      if (awaitsRest || fromBytes < kUnitBytes) break;
      // Half of a surrogate pair.
      notes_->add(note::kStringRepaired, offset() + bytes.size() - fromBytes);
      to = std::copy(kReplacementCharacter.begin(), kReplacementCharacter.end(), to);
      toBytes -= kReplacementCharacter.size();
      from += kUnitBytes;
      fromBytes -= kUnitBytes;
    }
    out_->write({utf8.data(), utf8.size() - toBytes});
    return bytes.size() - fromBytes;
  }

  void close(std::string_view /*rest*/) override { out_->finish(); }

  std::unique_ptr<ByteSink> out_;
  iconv_t converter_;
  Notes* notes_;
};

}  // namespace

std::unique_ptr<ByteSink> utf16Reader(std::unique_ptr<ByteSink> out, bool bigEndian, Notes& notes) {
  return std::make_unique<Utf16Reader>(std::move(out), bigEndian, notes);
}

}  // namespace tracelane
