#include "tests/fuzz/fuzz_snapshot.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t sizeBytes) {
  tracelane::fuzzSnapshot({bytes, sizeBytes});
  return 0;
}
