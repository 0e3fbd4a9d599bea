// Replays the fuzzers' seeds and findings. Each check aborts where it fails.

#include <gtest/gtest.h>

#include <filesystem>

#include "tests/fuzz/fuzz_calls.h"
#include "tests/fuzz/fuzz_hlo.h"
#include "tests/fuzz/fuzz_load.h"
#include "tests/fuzz/fuzz_snapshot.h"

namespace tracelane {
namespace {

std::vector<std::string> corpusOf(const std::string& fuzzer) {
  std::vector<std::string> inputs;
  const std::string folder = TRACELANE_SOURCE_DIR "/tests/fuzz/corpus/" + fuzzer;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    inputs.push_back(readFile(entry.path()));
  }
  EXPECT_FALSE(inputs.empty()) << folder;
  return inputs;
}

TEST(FuzzReplay, Json) {
  for (const std::string& bytes : corpusOf("json")) fuzzImporter(format::kJson, bytes);
}

TEST(FuzzReplay, XSpace) {
  for (const std::string& bytes : corpusOf("xspace")) fuzzImporter(format::kXSpace, bytes);
}

TEST(FuzzReplay, LegacyTrace) {
  for (const std::string& bytes : corpusOf("legacy_trace")) {
    fuzzImporter(format::kLegacyTrace, bytes);
  }
}

TEST(FuzzReplay, NsightRocprofAndPerfetto) {
  for (const std::string name : {"nsight", "rocprof", "perfetto"}) {
    size_t exportedBytes = 0;
    for (const std::string& bytes : corpusOf(name)) {
      fuzzImporter(name, bytes);
      exportedBytes += importAs(name, bytes, bytes.size() + 1).size();
    }
    EXPECT_GT(exportedBytes, 1000U) << name;
  }
}

TEST(FuzzReplay, Containers) {
  for (const std::string& bytes : corpusOf("container")) fuzzLoader(bytes);
}

TEST(FuzzReplay, Calls) {
  for (const std::string& bytes : corpusOf("calls")) fuzzCalls(bytes);
}

TEST(FuzzReplay, Snapshot) {
  size_t blockCount = 0;
  for (const std::string& bytes : corpusOf("snapshot")) blockCount += fuzzSnapshot(bytes);
  EXPECT_GT(blockCount, 10U);
}

TEST(FuzzReplay, Hlo) {
  size_t instructionCount = 0;
  for (const std::string& bytes : corpusOf("hlo")) instructionCount += fuzzHlo(bytes);
  EXPECT_GT(instructionCount, 10U);
}

}  // namespace
}  // namespace tracelane
