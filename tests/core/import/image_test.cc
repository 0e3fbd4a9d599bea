#include <gtest/gtest.h>

#include "core/base/note_types.h"
#include "core/import/load/shards.h"
#include "core/import/load/trace_image.h"
#include "tests/fuzz/fuzz_load.h"

namespace tracelane {
namespace {

std::string framesOf(ImageWriter writer) {
  std::string image;
  for (std::string frame; !(frame = writer.next()).empty();) image += frame;
  return image;
}

// Every file but the first comes as a shard.
LoadedTrace loadThroughShards(const std::vector<TestFile>& files, size_t chunkBytes) {
  LoadOptions options;
  for (const TestFile& file : files) options.files.push_back({file.path});
  Loader loader(options);
  std::vector<ShardPlan> plans;
  while (const auto request = loader.nextFile()) {
    const std::string& bytes = files[request->index].bytes;
    if (plans.empty()) {
      feed(*request->sink, bytes, chunkBytes);
    } else {
      ShardMaker maker(plans[0]);
      feed(maker.sink(), bytes, chunkBytes);
      feed(loader.expectShard(), framesOf(maker.writer()), chunkBytes);
    }
    plans = loader.shardPlans();
  }
  return loader.finish();
}

std::vector<TestFile> mixedRun() {
  std::vector<TestFile> files;
  for (const std::string name : {"jax-mlp-train", "tf-keras-input-bound"})
    files.push_back(
        {name + ".pb", readFile("tests/fixtures/recorded/" + name + "/host0.xplane.pb")});
  for (int rank = 0; rank < 3; ++rank) {
    std::string text = "[";
    for (int i = 0; i < 700; ++i) {
      const std::string word = std::to_string(i * (rank + 1) % 601);
      text += R"({"ph":"X","name":"op","pid":1,"tid":1,"ts":)" + std::to_string(i) + R"(,"dur":)" +
              std::to_string(2000 - 2 * i) + R"(,"args":{"text":"w)" + word + R"(","n":)" + word +
              "}},";
    }
    files.push_back({"rank" + std::to_string(rank) + ".json", text});
  }
  return files;
}

TEST(Image, ShardsLeaveWhatTheirFilesWouldHave) {
  const std::vector<TestFile> files = mixedRun();
  const std::string expected = exercise(*loadFiles(files).trace);
  for (const size_t chunkBytes : {size_t{997}, size_t{1} << 20})
    EXPECT_TRUE(exercise(*loadThroughShards(files, chunkBytes).trace) == expected);
}

TEST(Image, ReopensOnlyWholeAndUnderItsOwnKey) {
  LoadedTrace loaded = loadFiles(mixedRun());
  const std::string image = framesOf(traceImageWriter(loaded, "key"));
  LoadedTrace again;
  EXPECT_THROW(feed(*traceImageReader(again, "other"), image, 4096), Error);
  EXPECT_THROW(feed(*traceImageReader(again, "key"), image.substr(0, image.size() - 1), 4096),
               Error);
  ASSERT_EQ(again.trace, nullptr);
  feed(*traceImageReader(again, "key"), image, 4096);
  EXPECT_TRUE(exercise(*again.trace) == exercise(*loaded.trace));
}

TEST(Image, KnowsEveryTypeOfNote) {
  const std::string header = readFile("core/base/note_types.h");
  size_t count = 0;
  for (size_t at = 0; (at = header.find("constexpr NoteType ", at + 1)) != std::string::npos;)
    ++count;
  EXPECT_EQ(count, note::kAllTypes.size());
}

}  // namespace
}  // namespace tracelane
