#include "core/input/unpacker.h"

#include <gmock/gmock.h>

#include <map>

#include "core/base/limits.h"
#include "tests/core/support/inspect.h"
#include "tests/core/support/random.h"
#include "tests/core/support/wrapping.h"

namespace tracelane {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

using TimeByLabel = std::map<std::string, std::string>;

class Collector final : public BufferedSink {
 public:
  explicit Collector(std::string& out) : out_(&out) {}

 private:
  size_t consume(std::string_view bytes, bool /*atEnd*/) override {
    out_->append(bytes);
    return bytes.size();
  }
  void close(std::string_view /*rest*/) override {}

  std::string* out_;
};

struct Unpacked {
  explicit Unpacked(std::string_view bytes, size_t chunkBytes = 1 << 20) {
    Unpacker unpacker(
        [&](const UnpackedFile& file) {
          return std::make_unique<Collector>(files[file.entryName]);
        },
        notes);
    feed(unpacker, bytes, chunkBytes);
  }
  [[nodiscard]] std::string firstNote() const {
    return notes.all().empty() ? "" : std::string(notes.all()[0].type->code);
  }

  TimeByLabel files;
  Notes notes;
};

// Longer than the head that is held back, even when compressed, so that chunks reach each layer.
std::string noise(uint64_t seed) {
  Random random(seed);
  std::string text = "[";
  while (text.size() < 2 * kSniffBytes) text += static_cast<char>('0' + random.below(64));
  return text;
}

TEST(Unpacker, GzipMayHaveMembersLayersAndPadding) {
  const std::string a = noise(1);
  const std::string b = noise(2);
  for (const std::string& bytes :
       {gzip(a + b), gzip(a) + gzip("") + gzip(b), gzip(gzip(a + b)), gzip(a + b) + "\0\0\0"s}) {
    for (const size_t chunkBytes : {1, 13, 1 << 20}) {
      const Unpacked unpacked(bytes, chunkBytes);
      EXPECT_TRUE(unpacked.files == (TimeByLabel{{"", a + b}}));
      EXPECT_EQ(unpacked.firstNote(), "");
    }
  }
}

TEST(Unpacker, ArchivesGiveEachEntryInAnyChunks) {
  const std::string longName = std::string(150, 'n') + "/b";
  const std::vector<TestFile> entries = {
      {"run/a", noise(1)}, {longName, gzip(noise(2))}, {"../c", "[]"}, {"d", noise(3)}};
  const TimeByLabel expected = {
      {"run/a", noise(1)}, {longName, noise(2)}, {"../c", "[]"}, {"d", noise(3)}};
  for (const std::string& bytes :
       {tar(entries), gzip(tar(entries)), zip(entries, ZipStyle::kStored), zip(entries),
        zip(entries, ZipStyle::kStreamed)}) {
    for (const size_t chunkBytes : {1, 511, 1 << 20}) {
      const Unpacked unpacked(bytes, chunkBytes);
      EXPECT_TRUE(unpacked.files == expected) << bytes.substr(0, 8) << chunkBytes;
      EXPECT_EQ(unpacked.firstNote(), "");
    }
  }
}

TEST(Unpacker, Utf16BecomesUtf8) {
  std::string little;
  std::string big;
  std::string expected = "[";
  std::u16string text = u"[";
  for (; text.size() < kSniffBytes; text += u"    é€😀") expected += "    é€😀";
  for (const char16_t unit : text) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  for (const std::string& bytes : {"\xff\xfe" + little, "\xfe\xff" + big, little, big}) {
    EXPECT_TRUE(Unpacked(bytes, 3).files[""].ends_with(expected));
  }
}

TEST(Unpacker, ACutKeepsWhatCameBeforeAndSaysWhere) {
  const std::string text = noise(1);
  for (const std::string& whole : {gzip(text), zip({{"a", text}}), tar({{"a", text}})}) {
    const Unpacked unpacked(whole.substr(0, whole.size() / 2));
    const std::string& kept = unpacked.files.begin()->second;
    EXPECT_TRUE(text.starts_with(kept));
    EXPECT_GT(kept.size(), text.size() * 45 / 100);
    ASSERT_EQ(unpacked.firstNote(), "cut-off");
    EXPECT_EQ(unpacked.notes.all()[0].offset, whole.size() / 2);
  }
}

TEST(Unpacker, AWrongChecksumIsNoted) {
  std::string bytes = gzip(noise(1));
  bytes[bytes.size() - 6] ^= 1;
  EXPECT_EQ(Unpacked(bytes).firstNote(), "damaged-data");
}

TEST(Unpacker, LayersAreLimited) {
  std::string bytes = "[]";
  for (size_t layer = 0; layer < kMaxLayers; ++layer) bytes = gzip(bytes);
  EXPECT_EQ(Unpacked(bytes).files[""], "[]");
  EXPECT_THAT(errorOf([&] { Unpacked{gzip(bytes)}; }).message, HasSubstr("(8 layers)"));
}

}  // namespace
}  // namespace tracelane
