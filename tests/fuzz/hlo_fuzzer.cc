#include "tests/fuzz/fuzz_hlo.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t sizeBytes) {
  tracelane::fuzzHlo({bytes, sizeBytes});
  return 0;
}
