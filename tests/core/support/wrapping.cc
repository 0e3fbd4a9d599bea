#include "tests/core/support/wrapping.h"

#include <zlib.h>

#include <numeric>

namespace tracelane {
namespace {

constexpr size_t kTarBlockBytes = 512;

std::string deflated(std::string input, int windowBits) {
  z_stream stream{};
  deflateInit2(&stream, 6, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY);
  std::string out(deflateBound(&stream, input.size()) + 32, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

std::string littleEndian(uint64_t value, size_t sizeBytes) {
  return {reinterpret_cast<const char*>(&value), sizeBytes};
}

std::string octal(size_t value, size_t digits) {
  std::string text(digits, '0');
  for (; digits-- > 0; value /= 8) text[digits] = static_cast<char>('0' + value % 8);
  return text;
}

std::string tarEntry(const std::string& name, char kind, const std::string& bytes) {
  std::string header(kTarBlockBytes, '\0');
  name.copy(header.data(), 100);
  header.replace(124, 11, octal(bytes.size(), 11));
  header.replace(148, 8, 8, ' ');
  header[156] = kind;
  header.replace(257, 5, "ustar");
  const auto sum =
      std::accumulate(header.begin(), header.end(), size_t{0},
                      [](size_t total, char c) { return total + static_cast<uint8_t>(c); });
  header.replace(148, 7, octal(sum, 6) + '\0');
  return header + bytes + std::string((0 - bytes.size()) % kTarBlockBytes, '\0');
}

}  // namespace

std::string gzip(std::string_view bytes) { return deflated(std::string(bytes), 16 + MAX_WBITS); }

std::string tar(const std::vector<TestFile>& files) {
  std::string out;
  for (const TestFile& file : files) {
    if (file.path.size() > 100) out += tarEntry("././@LongLink", 'L', file.path + '\0');
    out += tarEntry(file.path, '0', file.bytes);
  }
  return out + std::string(2 * kTarBlockBytes, '\0');
}

std::string zip(const std::vector<TestFile>& files, ZipStyle style) {
  const bool stored = style == ZipStyle::kStored;
  const bool streamed = style == ZipStyle::kStreamed;
  std::string out;
  for (const TestFile& file : files) {
    const std::string data = stored ? file.bytes : deflated(file.bytes, -MAX_WBITS);
    const uLong checksum =
        crc32_z(0, reinterpret_cast<const Bytef*>(file.bytes.data()), file.bytes.size());
    const std::string sizes = littleEndian(checksum, 4) + littleEndian(data.size(), 4) +
                              littleEndian(file.bytes.size(), 4);
    out += "PK\3\4" + littleEndian(20, 2) + littleEndian(streamed ? 8 : 0, 2) +
           littleEndian(stored ? 0 : 8, 2) + littleEndian(0, 4);
    out += streamed ? std::string(sizes.size(), '\0') : sizes;
    out += littleEndian(file.path.size(), 2) + littleEndian(0, 2) + file.path + data;
    if (streamed) out += "PK\7\x08" + sizes;
  }
  return out + "PK\5\6" + std::string(18, '\0');
}

}  // namespace tracelane
