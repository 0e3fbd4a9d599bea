// Which files become a trace, and why others are refused.

#include <gmock/gmock.h>

#include "tests/core/support/inspect.h"
#include "tests/core/support/random_json.h"
#include "tests/core/support/wrapping.h"

namespace tracelane {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string traceOf(const std::string& name, int64_t startMicros = 1'700'000'000'000'000) {
  return R"([{"ph":"X","name":")" + name + R"(","ts":)" + std::to_string(startMicros) +
         R"(,"dur":5}])";
}

std::string recordedSpace() {
  return readFile("tests/fixtures/recorded/tf-no-step-markers/host0.xplane.pb");
}

TEST(Loader, RefusesEachKnownImpostorByName) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "empty-file"},
      {" \n", "empty-file"},
      {gzip(""), "empty-file"},
      {R"({"schemaVersion": 1, "traceEv)", "no-events"},
      {gzip(traceOf("a")).substr(0, 12), "no-events"},
      {"\n<!DOCTYPE html><html>", "web-page"},
      {"version https://git-lfs.github.com/spec/v1\n", "lfs-pointer"},
      {"\n\xef\xbf\xbd\x01\x12\x09/host:CPU\x1a\xef\xbf\xbd", "text-converted"},
      {"\x18\0\0\0\0\0\0\0\xa3\x7f\x4b\x22\x09\0\0\0\0\0\0\0\0\x1a\rbrain.Event:2"s, "events-file"},
      {"\x0a\x08\x40\x05\x50\x01\x0a\x02\x08\x01", "perfetto-trace"},
      {"NVIDIA Tegra Profiler Report 2024", "nsight-report"},
      {"\x83\xaf\x70\xd1\x0d\x88\x4a\x3f\0\0"s, "riegeli-file"},
      {gzip(R"({"memoryProfilePerAllocator": {}})"), "stored-result"},
      {R"([{"cols": [], "rows": []}])", "stored-result"},
      {R"({"learning_rate": 0.1})", "not-a-trace"},
      {"[1, 2, 3]", "not-a-trace"},
      {"\xfd\x37zXZ\0...."s, "unsupported-compression"},
      {"Epoch 1/10: loss 0.3", "unknown-format"},
      {zip({{"notes.txt", "hello"}, {"config.json", "{}"}}), "no-profile"},
  };
  for (const auto& refused : cases) {
    const Error error = errorOf([&] { loadBytes(refused.first); });
    EXPECT_EQ(error.code, refused.second) << refused.first << ": " << error.message;
  }
}

TEST(Loader, GoesByContentAndNotByName) {
  EXPECT_EQ(loadFiles({{"a.json", recordedSpace()}}).trace->hosts[0].format, format::kXSpace);
  EXPECT_EQ(loadFiles({{"a.xplane.pb", gzip(traceOf("a"))}}).trace->idCount(), 1);
}

TEST(Loader, OpensTheNewestRunOfAFolderOrArchiveAndSaysSo) {
  const std::vector<TestFile> logdir = {
      {"logs/plugins/profile/2026_02_01_00_00_00/a.trace.json", traceOf("new")},
      {"logs/plugins/profile/2026_01_01_00_00_00/a.trace.json", traceOf("old")},
      {"logs/config.json", R"({"batch": 8})"}};
  for (const std::vector<TestFile>& files :
       {logdir, {{"logs.zip", zip(logdir)}}, {{"logs.tgz", gzip(tar(logdir))}}}) {
    const LoadedTrace newest = loadFiles(files);
    EXPECT_EQ(newest.runs.size(), 2);
    EXPECT_EQ(plainEvents(*newest.trace).at(0).name, "new");
    EXPECT_THAT(noteCodes(*newest.trace), ElementsAre("run-chosen"));

    LoadOptions options;
    options.run = newest.runs.at(1).name;
    const LoadedTrace chosen = loadFiles(files, options);
    EXPECT_EQ(plainEvents(*chosen.trace).at(0).name, "old");
    EXPECT_THAT(noteCodes(*chosen.trace), IsEmpty());
  }
}

TEST(Loader, ReadsAnXSpaceOnceWhenItsJsonLiesBesideIt) {
  const auto trace = loadFiles({{"run/h.trace.json.gz", gzip(traceOf("copy"))},
                                {"run/h.xplane.pb", recordedSpace()}})
                         .trace;
  ASSERT_EQ(trace->hosts.size(), 1);
  EXPECT_EQ(trace->hosts[0].eventCount, 1954);
  EXPECT_FALSE(hasRepairs(*trace));
}

TEST(Loader, PlacesHostsByWallClockAndSurvivesAnUnreadableOne) {
  const auto trace = loadFiles({{"late.json", traceOf("b", 1'700'000'000'000'040)},
                                {"broken.json", R"({"traceEvents": [{"ph": "X", "na)"},
                                {"early.json", traceOf("a")}})
                         .trace;
  EXPECT_EQ(eventNamed(*trace, "a").start, 0);
  EXPECT_EQ(eventNamed(*trace, "b").start, 40 * kPicosPerMicro);
  ASSERT_THAT(noteCodes(*trace), ElementsAre("host-unreadable"));
  EXPECT_THAT(trace->notes.all()[0].message(), HasSubstr("broken.json"));
}

TEST(Loader, LoadsOnlyTheHostsAskedFor) {
  const std::vector<TestFile> files = {{"a.json", traceOf("a")}, {"b.json", traceOf("b")}};
  LoadOptions options;
  options.hosts = {"b"};
  EXPECT_EQ(describe(*loadFiles(files, options).trace), describe(*loadFiles({files[1]}).trace));
  options.hosts = {"c"};
  EXPECT_THAT(errorOf([&] { loadFiles(files, options); }).message, HasSubstr("hosts are a, b"));
}

TEST(Loader, ARangeHoldsExactlyTheEventsThatMeetIt) {
  Random random(5);
  for (const std::string& bytes : {recordedSpace(), jsonTraceOf(randomJsonEvents(random, 500))}) {
    const auto whole = loadBytes(bytes);
    for (int round = 0; round < 4; ++round) {
      const Picos start = random.below(whole->duration());
      LoadOptions options;
      options.range = {start, start + random.below(whole->duration() / 2)};
      std::vector<PlainEvent> expected = plainEvents(*whole);
      std::erase_if(expected, [&](const PlainEvent& event) {
        return !options.range->meets(event.start, event.start + event.duration);
      });
      const auto part = loadFiles({{"profile", bytes}}, options).trace;
      ASSERT_EQ(plainEvents(*part), expected);
      ASSERT_THAT(noteCodes(*part), ElementsAre("partial-load"));
    }
  }
}

TEST(Loader, ARangeDoesNotKeepTheTextOfOtherEvents) {
  std::vector<std::string> events;
  for (int i = 1; i <= 20'000; ++i) {
    const std::string n = std::to_string(i);
    events.push_back(R"({"ph":"X","dur":0,"name":"op )" + n + R"(","ts":)" + n +
                     R"(,"args":{"text":"\n)" + n + R"(","list":[)" + n + "]}}");
  }
  LoadOptions options;
  options.range = {19'999 * kPicosPerMicro, kForever};
  const auto trace = loadFiles({{"profile", jsonTraceOf(events)}}, options).trace;
  EXPECT_THAT(eventNamed(*trace, "op 20000").args,
              ElementsAre(std::pair("list", "[20000]"), std::pair("text", "\n20000")));
  EXPECT_LT(trace->strings.size(), 21'000);
}

}  // namespace
}  // namespace tracelane
