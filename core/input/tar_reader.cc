#include <algorithm>
#include <optional>
#include <utility>

#include "core/base/note_types.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/input/containers.h"

namespace tracelane {
namespace {

constexpr size_t kBlockBytes = 512;
constexpr uint64_t kMaxExtensionBytes = 1 << 20;

std::string_view upToZero(std::string_view field) { return field.substr(0, field.find('\0')); }

// Octal text, or big-endian binary behind a set top bit.
uint64_t headerNumber(std::string_view field) {
  uint64_t value = 0;
  if ((field[0] & 0x80) != 0) {
    for (const char byte : field.substr(1)) value = value << 8 | static_cast<uint8_t>(byte);
  } else {
    for (const char digit : trimmed(upToZero(field))) value = value << 3 | (digit & 7U);
  }
  return value & (UINT64_MAX >> 16);
}

bool checksumHolds(std::string_view header) {
  uint64_t sum = 0;
  for (size_t i = 0; i < kBlockBytes; ++i) {
    sum += i >= 148 && i < 156 ? ' ' : static_cast<uint8_t>(header[i]);
  }
  return sum == headerNumber(header.substr(148, 8));
}

// The value of one of the "<length> <key>=<value>\n" records of a pax header.
std::optional<std::string_view> paxValue(std::string_view records, std::string_view keyAndEquals) {
  for (size_t space = 0; (space = records.find(' ')) != std::string_view::npos;) {
    const uint64_t length = parseUnsigned(records.substr(0, space)).value_or(0);
    if (length <= space + 1 || length > records.size()) break;
    const auto record = records.substr(space + 1, static_cast<size_t>(length) - space - 2);
    if (record.starts_with(keyAndEquals)) return record.substr(keyAndEquals.size());
    records.remove_prefix(static_cast<size_t>(length));
  }
  return {};
}

class TarReader final : public BufferedSink {
 public:
  TarReader(EntryOpener open, Notes& notes) : open_(std::move(open)), notes_(&notes) {}

 private:
  size_t consume(std::string_view bytes, bool /*atEnd*/) override {
    size_t at = 0;
    for (size_t used = 1; used > 0 && wantsMore(); at += used) {
      const std::string_view rest = bytes.substr(at);
      used = paddedLeft_ > 0 ? passContent(rest) : readHeader(rest, offset() + at);
    }
    return at;
  }

  size_t passContent(std::string_view bytes) {
    const auto used = static_cast<size_t>(std::min<uint64_t>(paddedLeft_, bytes.size()));
    const auto content = static_cast<size_t>(std::min<uint64_t>(contentLeft_, used));
    paddedLeft_ -= used;
    contentLeft_ -= content;
    if (entry_) entry_->write(bytes.substr(0, content));
    if (contentLeft_ == 0) closeEntry();
    return used;
  }

  size_t readHeader(std::string_view bytes, uint64_t headerOffset) {
    if (bytes.size() < kBlockBytes) return 0;
    const std::string_view header = bytes.substr(0, kBlockBytes);
    if (header.find_first_not_of('\0') == std::string_view::npos) return kBlockBytes;
    const char type = header[156];
    const bool extension = type == 'x' || type == 'L';
    uint64_t size = headerNumber(header.substr(124, 12));
    if (!checksumHolds(header) || (extension && size > kMaxExtensionBytes)) {
      notes_->add(note::kDamagedData, headerOffset, "a tar header is invalid");
      stop();
      return 0;
    }
    if (extension) {
      if (bytes.size() < kBlockBytes + size) return 0;
      readExtension(type, bytes.substr(kBlockBytes, static_cast<size_t>(size)));
    } else {
      size = std::exchange(nextSize_, {}).value_or(size);
      std::string name = std::exchange(nextName_, {});
      if (name.empty()) name = headerName(header);
      const auto modifiedMs = static_cast<int64_t>(headerNumber(header.substr(136, 12)) * 1000);
      if (type == '0' || type == '\0') entry_ = open_(name, modifiedMs, {});
    }
    contentLeft_ = size;
    paddedLeft_ = (size + kBlockBytes - 1) / kBlockBytes * kBlockBytes;
    if (size == 0) closeEntry();
    return kBlockBytes;
  }

  static std::string headerName(std::string_view header) {
    // GNU tar keeps other fields where POSIX has the prefix.
    const bool posix = header[262] == '\0';
    const std::string prefix(posix ? upToZero(header.substr(345, 155)) : "");
    return (prefix.empty() ? "" : prefix + "/") + std::string(upToZero(header.substr(0, 100)));
  }

  void readExtension(char type, std::string_view content) {
    if (type == 'L') {
      nextName_ = upToZero(content);
      return;
    }
    nextName_ = paxValue(content, "path=").value_or("");
    nextSize_ = parseUnsigned(paxValue(content, "size=").value_or("").substr(0, 15));
  }

  void closeEntry() {
    if (const auto entry = std::move(entry_)) entry->finish();
  }

  void close(std::string_view rest) override {
    const bool inHeader = rest.find_first_not_of('\0') != std::string_view::npos;
    if (wantsMore() && (contentLeft_ > 0 || inHeader)) {
      notes_->add(note::kCutOff, offset() + rest.size(), "the tar archive ends early");
    }
    closeEntry();
  }

  EntryOpener open_;
  Notes* notes_;
  std::unique_ptr<ByteSink> entry_;
  uint64_t contentLeft_ = 0;
  uint64_t paddedLeft_ = 0;
  std::string nextName_;
  std::optional<uint64_t> nextSize_;
};

}  // namespace

std::unique_ptr<ByteSink> tarReader(EntryOpener open, Notes& notes) {
  return std::make_unique<TarReader>(std::move(open), notes);
}

}  // namespace tracelane
