#include <gtest/gtest.h>

#include "core/base/note_types.h"
#include "core/import/load/parts.h"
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

// It must have parts, and take every one.
LoadedTrace loadInParts(const TestFile& file) {
  const std::string_view bytes = file.bytes;
  Loader loader({.files = {{file.path}}});
  feed(*loader.nextFile()->sink, bytes, 4096);
  ByteSink& sink = *loader.nextFile()->sink;
  const auto whole = copyInMemory(false);
  whole->append(bytes);
  uint64_t position = kSniffBytes;
  sink.write(bytes.substr(0, position));
  const std::array<uint64_t, 2> nearBytes{bytes.size() / 3, bytes.size() * 2 / 3};
  const std::vector<PartPlan> plans = planParts(loader.pass(), *whole, nearBytes);
  EXPECT_FALSE(plans.empty());
  for (const PartPlan& plan : plans) {
    sink.write(bytes.substr(position, plan.startByte - position));
    PartMaker maker(loader.format(), plan);
    maker.sink().write(bytes.substr(plan.startByte, plan.endByte - plan.startByte));
    const auto reader = partReader(loader.trace(), loader.pass(), plan.startByte, position);
    if (!reader) throw invalidArgument("A part was not taken.");
    feed(*reader, framesOf(maker.writer()), 997);
  }
  feed(sink, bytes.substr(position), 4096);
  EXPECT_FALSE(loader.nextFile());
  return loader.finish();
}

TEST(Image, PartsLeaveWhatTheirBytesWouldHave) {
  const std::vector<TestFile> files = mixedRun();
  // XSpaces, one after the other, are one.
  const TestFile planes{"planes.pb", files[0].bytes + files[1].bytes + files[0].bytes};
  TestFile events = files.back();
  for (int copy = 0; copy < 5; ++copy) events.bytes += files.back().bytes.substr(1);
  for (const TestFile& file : {planes, events})
    EXPECT_TRUE(exercise(*loadInParts(file).trace) == exercise(*loadFiles({file}).trace))
        << file.path;
}

class ImageInMemory final : public ImageFile {
 public:
  explicit ImageInMemory(std::string image) : bytes(std::move(image)) {}

  void read(uint64_t offset, std::span<uint8_t> into) override {
    std::memcpy(into.data(), &bytes.at(offset), into.size());
  }
  uint64_t sizeBytes() override { return bytes.size(); }
  void abandon() override { isAbandoned = true; }

  LoadedTrace reopen(std::string_view key) {
    LoadedTrace loaded;
    feed(*traceImageReader(loaded, key, *this), bytes, 4096);
    return loaded;
  }

  std::string bytes;
  bool isAbandoned = false;
};

TEST(Image, ReopensOnlyWholeAndUnderItsOwnKey) {
  LoadedTrace loaded = loadFiles(mixedRun());
  ImageInMemory image(framesOf(traceImageWriter(loaded, "key")));
  EXPECT_THROW(image.reopen("other"), Error);
  EXPECT_THROW(ImageInMemory(image.bytes.substr(0, image.bytes.size() - 1)).reopen("key"), Error);
  EXPECT_TRUE(exercise(*image.reopen("key").trace) == exercise(*loaded.trace));
}

TEST(Image, APageThatChangesAfterItsCheckIsNotUsed) {
  LoadedTrace loaded = loadFiles(mixedRun());
  ImageInMemory image(framesOf(traceImageWriter(loaded, "key")));
  const LoadedTrace again = image.reopen("key");
  image.bytes.back() ^= 1;
  EXPECT_THROW(exercise(*again.trace), Error);
  EXPECT_TRUE(image.isAbandoned);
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
