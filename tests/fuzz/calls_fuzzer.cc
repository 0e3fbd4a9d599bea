#include "tests/fuzz/fuzz_calls.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t sizeBytes) {
  tracelane::fuzzCalls({bytes, sizeBytes});
  return 0;
}
