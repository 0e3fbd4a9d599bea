#include "wasm/memory.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

size_t gMostBytes = SIZE_MAX;

}  // namespace

void* operator new(size_t sizeBytes) {
  void* block = sizeBytes < gMostBytes ? std::malloc(sizeBytes) : nullptr;
  if (block != nullptr && reinterpret_cast<uintptr_t>(block) <= gMostBytes - sizeBytes)
    return block;
  std::free(block);
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*sizeBytes*/) noexcept { std::free(block); }

namespace tracelane {

void limitMemory(uint64_t mostBytes) {
  gMostBytes = static_cast<size_t>(std::min<uint64_t>(mostBytes, SIZE_MAX));
}

}  // namespace tracelane
