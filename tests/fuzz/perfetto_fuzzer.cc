#include "tests/fuzz/fuzz_load.h"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, size_t sizeBytes) {
  tracelane::fuzzImporter("perfetto", {bytes, sizeBytes});
  return 0;
}
