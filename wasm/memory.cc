#include "wasm/memory.h"

#include <cstdint>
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

void limitMemory(size_t mostBytes) { gMostBytes = mostBytes; }

Error outOfMemory() {
  return {"out-of-memory",
          "The profile does not fit the limit on memory (" +
              std::to_string((uint64_t{gMostBytes} + 1) >> 20) +
              " MiB). Load only a time range or some hosts: with --load-start-ms, --load-end-ms or "
              "--host on the command line, or the options startMs, endMs or hosts of open()."};
}

}  // namespace tracelane
