#include <locale>
#include <string>
#include <utility>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/input/containers.h"

namespace tracelane {
namespace {

// A facet's destructor is protected. Taking it from a locale would link all the other facets in.
struct Utf16ToUtf8 : std::codecvt<char16_t, char8_t, std::mbstate_t> {};

class Utf16Reader final : public BufferedSink {
 public:
  Utf16Reader(std::unique_ptr<ByteSink> out, bool bigEndian, Notes& notes)
      : out_(std::move(out)), highByte_(bigEndian ? 0 : 1), notes_(&notes) {}

  [[nodiscard]] bool wantsMore() const override { return out_->wantsMore(); }

 private:
  static constexpr size_t kUnitBytes = 2;
  static constexpr size_t kMostUtf8BytesPerUnit = 3;

  size_t consume(std::string_view bytes, bool atEnd) override {
    const std::u16string units = unitsOf(bytes);
    const char16_t* const end = units.data() + units.size();
    std::u8string utf8(units.size() * kMostUtf8BytesPerUnit, 0);
    const char16_t* next = units.data();
    const auto usedBytes = [&] { return static_cast<size_t>(next - units.data()) * kUnitBytes; };
    for (;; ++next) {
      std::mbstate_t state{};
      char8_t* written = nullptr;
      converter_.out(state, next, end, next, utf8.data(), utf8.data() + utf8.size(), written);
      out_->write(
          {reinterpret_cast<char*>(utf8.data()), static_cast<size_t>(written - utf8.data())});
      // It stops at half of a surrogate pair, whose other half may still come.
      if (next == end || (next + 1 == end && !atEnd)) return usedBytes();
      notes_->add(note::kStringRepaired, offset() + usedBytes());
      out_->write(kReplacementCharacter);
    }
  }

  [[nodiscard]] std::u16string unitsOf(std::string_view bytes) const {
    std::u16string units(bytes.size() / kUnitBytes, 0);
    for (size_t i = 0; i < units.size(); ++i) {
      const auto high = static_cast<uint8_t>(bytes[kUnitBytes * i + highByte_]);
      const auto low = static_cast<uint8_t>(bytes[kUnitBytes * i + 1 - highByte_]);
      units[i] = static_cast<char16_t>(high << 8 | low);
    }
    return units;
  }

  void close(std::string_view /*rest*/) override { out_->finish(); }

  std::unique_ptr<ByteSink> out_;
  size_t highByte_;
  Notes* notes_;
  Utf16ToUtf8 converter_;
};

}  // namespace

std::unique_ptr<ByteSink> utf16Reader(std::unique_ptr<ByteSink> out, bool bigEndian, Notes& notes) {
  return std::make_unique<Utf16Reader>(std::move(out), bigEndian, notes);
}

}  // namespace tracelane
