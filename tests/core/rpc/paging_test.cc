#include <gtest/gtest.h>

#include "core/base/paged_array.h"
#include "tests/core/support/load.h"
#include "tests/core/support/rpc_client.h"
#include "tests/core/support/spill_in_memory.h"

namespace tracelane {
namespace {

std::string answersAbout(const std::string& path) {
  const std::string bytes = readFile("tests/fixtures/" + path);
  RpcClient client(std::chrono::microseconds(0));
  EXPECT_FALSE(client.load({bytes}).isNull());
  std::string answers = client.call("explain");
  for (const char* name : {"steps", "tracks", "statistics", "flameGraph", "criticalPath"})
    answers += client.call(name);
  for (const JsonValue& table : client.value("tables").items)
    answers += client.call("tableCsv", R"({"name":")" + table["name"].text + "\"}");
  return answers + client.call("sql", R"({"query":"SELECT id FROM events ORDER BY name"})");
}

// Under a sanitizer, this also finds any address that is kept past its page.
TEST(Paging, NoAnswerChangesWhenEveryPageLeavesAtOnce) {
  for (const char* path :
       {"recorded/jax-mlp-train/host0.xplane.pb", "recorded/tf-keras-input-bound/host0.xplane.pb",
        "misread/out-of-memory.json"}) {
    const std::string expected = answersAbout(path);
    const SpillInMemory spill(0);
    EXPECT_TRUE(answersAbout(path) == expected) << path;
    EXPECT_GT(pageCounts().spilledBytes, 0) << path;
  }
}

TEST(Paging, AnArrayKeepsItsChangesThroughAFullDisk) {
  constexpr uint32_t kSize = 50'000;
  constexpr uint64_t kBudgetBytes = 40'000;
  SpillInMemory spill(kBudgetBytes);
  PagedArray<uint32_t> items(kSize);
  for (uint32_t round = 1; round <= 3; ++round) {
    spill.isFull = round == 2;
    for (uint32_t i = 0; i < kSize; ++i) items.edit(i) += i;
    for (uint32_t i = 0; i < kSize; ++i) ASSERT_EQ(items[i], round * i);
    EXPECT_EQ(pageCounts().residentBytes > 2 * kBudgetBytes, round > 1);
  }
}

}  // namespace
}  // namespace tracelane
