#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace tracelane {

// A file that can be read at any place, for a format that cannot be streamed.
class RandomFile {
 public:
  RandomFile() = default;
  RandomFile(const RandomFile&) = delete;
  RandomFile& operator=(const RandomFile&) = delete;
  virtual ~RandomFile() = default;

  // False for a copy, which is empty until its bytes have been appended.
  [[nodiscard]] virtual bool isInPlace() const = 0;
  virtual void append(std::string_view bytes) = 0;
  [[nodiscard]] virtual uint64_t sizeBytes() const = 0;
  // Gives how many bytes there were.
  virtual size_t read(uint64_t offset, std::span<char> into) = 0;
};

// Gives the source that is being fed where `mayBeInPlace` and the platform can seek in it, and
// else room for a copy. At most one is open at a time.
using RandomFileOpener = std::unique_ptr<RandomFile> (*)(bool mayBeInPlace);

// For a platform without files.
std::unique_ptr<RandomFile> copyInMemory(bool mayBeInPlace);

}  // namespace tracelane
