#include "core/input/random_file.h"

#include <string>

namespace tracelane {
namespace {

class MemoryFile final : public RandomFile {
 public:
  [[nodiscard]] bool isInPlace() const override { return false; }
  void append(std::string_view bytes) override { bytes_ += bytes; }
  [[nodiscard]] uint64_t sizeBytes() const override { return bytes_.size(); }
  size_t read(uint64_t offset, std::span<char> into) override {
    return offset < bytes_.size()
               ? bytes_.copy(into.data(), into.size(), static_cast<size_t>(offset))
               : 0;
  }

 private:
  std::string bytes_;
};

}  // namespace

std::unique_ptr<RandomFile> copyInMemory(bool /*mayBeInPlace*/) {
  return std::make_unique<MemoryFile>();
}

}  // namespace tracelane
