// Valid JSON traces: phases, times and layouts.

#include <gmock/gmock.h>

#include "core/export/json_exporter.h"
#include "core/import/json/fast_parser.h"
#include "core/input/byte_sink.h"
#include "tests/core/support/inspect.h"
#include "tests/core/support/load.h"
#include "tests/core/support/random_json.h"

namespace tracelane {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Picos kMicro = kPicosPerMicro;

std::unique_ptr<Trace> loadEvents(const std::vector<std::string>& events) {
  return loadBytes(jsonTraceOf(events));
}

TrackKind kindOf(const Trace& trace, std::string_view name) {
  for (EventId id = 0;; ++id) {
    if (trace.name(trace.event(id)) == name) return trace.tracks()[trace.locate(id).track].kind;
  }
}

TEST(Json, TheFastParserOutlastsCutsAndChangesOfSpacing) {
  const std::string spaced = R"({"ph": "X", "name": "a", "ts": 1, "dur": 2, "args": {"n": 3}})";
  std::string tight = spaced;
  std::erase(tight, ' ');
  for (const std::string& first : {spaced, tight}) {
    for (size_t cut = 1; cut <= first.size(); ++cut) {
      StringPool strings;
      FastParser parser(strings);
      const auto takes = [&](const std::string& text) {
        const std::string padded = text + std::string(BufferedSink::kPaddingBytes, '\0');
        JsonEvent event;
        return parser.parse(padded.data(), padded.data() + text.size(), event) != nullptr;
      };
      EXPECT_EQ(takes(first.substr(0, cut)), cut == first.size());
      EXPECT_TRUE(takes(spaced)) << first.substr(0, cut);
    }
  }
}

TEST(Json, EveryPhaseIsReachable) {
  const auto trace = loadEvents({
      R"({"ph":"M","name":"thread_name","pid":1,"tid":2,"args":{"name":"worker"}})",
      R"({"ph":"B","name":"outer","pid":1,"tid":2,"ts":1,"args":{"a":1}})",
      R"({"ph":"X","name":"inner","pid":1,"tid":"2","ts":2,"dur":1})",
      R"({"ph":"E","pid":1,"tid":2,"ts":5,"args":{"b":2}})",
      R"({"ph":"C","name":"memory","pid":1,"ts":2,"args":{"used":3,"free":4}})",
      R"({"ph":"b","name":"fetch","cat":"io","id":"0x1","pid":1,"tid":2,"ts":2})",
      R"({"ph":"e","name":"fetch","cat":"io","id":"0x1","pid":1,"tid":3,"ts":9})",
      R"({"ph":"s","name":"arrow","id":4,"pid":1,"tid":2,"ts":2})",
      R"({"ph":"O","name":"snapshot","pid":1,"tid":2,"ts":3})",
  });
  EXPECT_THAT(noteCodes(*trace), IsEmpty());
  EXPECT_EQ(trace->hosts[0].eventCount, 8);
  EXPECT_EQ(eventNamed(*trace, "outer"),
            (PlainEvent{"outer", 0, 4 * kMicro, {{"a", "1"}, {"b", "2"}}, "worker"}));
  EXPECT_EQ(eventNamed(*trace, "inner").track, "worker");
  EXPECT_EQ(eventNamed(*trace, "fetch").duration, 7 * kMicro);
  EXPECT_EQ(eventNamed(*trace, "snapshot").duration, 0);
  EXPECT_EQ(kindOf(*trace, "memory"), TrackKind::kCounter);
  EXPECT_EQ(kindOf(*trace, "fetch"), TrackKind::kAsync);
  EXPECT_EQ(kindOf(*trace, "arrow"), TrackKind::kFlow);
}

TEST(Json, TimesAreExactInEverySpelling) {
  for (const std::string ts : {"1712195495519689.047", R"("1712195495519689.047")",
                               "1.712195495519689047e15", "1712195495519689047E-3"}) {
    const auto trace = loadEvents({R"({"ph":"X","name":"a","ts":1712195495519689.046,"dur":0})",
                                   R"({"ph":"X","name":"b","ts":)" + ts + R"(,"dur":0.000001})"});
    EXPECT_EQ(eventNamed(*trace, "b").start, kPicosPerNano) << ts;
    EXPECT_EQ(eventNamed(*trace, "b").duration, 1);
    EXPECT_EQ(trace->hosts[0].wallClockStartNs, 1'712'195'495'519'689'046);
    EXPECT_THAT(noteCodes(*trace), IsEmpty());
  }
}

TEST(Json, LayoutsThatLoseNothingNeedNoRepair) {
  Random random(1);
  const std::vector<std::string> events = randomJsonEvents(random, 20);
  const std::string object = jsonTraceOf(events);
  const auto bare = [&](std::string_view separator) {
    const std::string json = jsonTraceOf(events, separator);
    return json.substr(json.find('[') + 1, json.size() - json.find('[') - 3);
  };
  const std::vector<PlainEvent> expected = plainEvents(*loadBytes(object));
  ASSERT_EQ(expected.size(), 20);
  for (const std::string& json :
       {"\xef\xbb\xbf" + object, "\n\n\r\n" + object, jsonTraceOf(events, ",\r\n"), bare("\n"),
        "[" + bare(",") + "]", "[" + bare(","), "[" + bare(",") + ",\n", "[" + bare(",") + ",{}]",
        object.substr(0, object.size() - 2)}) {
    const auto trace = loadBytes(json);
    EXPECT_EQ(plainEvents(*trace), expected) << json;
    EXPECT_FALSE(hasRepairs(*trace)) << json;
  }
}

TEST(Json, AnyChunkingGivesTheSameStore) {
  Random random(2);
  const std::string json = jsonTraceOf(randomJsonEvents(random, 1500));
  const std::string whole = describe(*importInChunks(json, json.size()));
  for (const size_t chunkBytes : {1, 3, 64, 1000}) {
    ASSERT_EQ(describe(*importInChunks(json, chunkBytes)), whole) << chunkBytes;
  }
}

TEST(Json, ValidArgumentsMayLookLikeEventsInAnyChunks) {
  const std::string inner = R"([{"ph":"i","ts":1},{"ph":"i","ts":2},{"ph":"i","ts":3},4])";
  const std::string json =
      jsonTraceOf({R"({"ph":"i","name":"a","ts":1,"args":{"inner":)" + inner + "}}"});
  for (size_t chunkBytes = 1; chunkBytes < json.size(); ++chunkBytes) {
    ASSERT_EQ(eventNamed(*importInChunks(json, chunkBytes), "a").args.at("inner"), inner);
  }
}

TEST(Json, TheFastAndTheTolerantParserAgree) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    std::vector<std::string> events = randomJsonEvents(random, 300);
    const std::string fast = describe(*loadEvents(events));
    // The fast parser leaves keys with escapes to the other.
    for (std::string& event : events) event.replace(event.find("name"), 1, "\\u006e");
    ASSERT_EQ(describe(*loadEvents(events)), fast) << "seed " << seed;
  }
}

TEST(Json, AnExportReadsBackTheSame) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const auto trace = loadEvents(randomJsonEvents(random, 300));
    const auto exporter = jsonExporter(*trace, {});
    std::string json;
    for (std::string piece; !(piece = exporter->next()).empty();) json += piece;
    const auto again = loadBytes(json);
    ASSERT_EQ(plainEvents(*again), plainEvents(*trace)) << "seed " << seed;
    ASSERT_THAT(noteCodes(*again), IsEmpty());
  }
}

TEST(Json, AKernelThatOutlastsItsSuccessorsIsKeptAndNoted) {
  const auto kernel = [](const std::string& name, int ts, int dur) {
    return R"({"ph":"X","cat":"kernel","pid":0,"tid":7,"name":")" + name + R"(","ts":)" +
           std::to_string(ts) + R"(,"dur":)" + std::to_string(dur) + "}";
  };
  std::vector<std::string> events = {kernel("long", 1, 15)};
  for (int i = 1; i < 9; ++i) events.push_back(kernel("next", 10 * i, 8));
  EXPECT_THAT(noteCodes(*loadEvents(events)), IsEmpty());
  events[0] = kernel("long", 1, 5000);
  const auto trace = loadEvents(events);
  EXPECT_THAT(noteCodes(*trace), ElementsAre("overlong-kernel"));
  EXPECT_EQ(eventNamed(*trace, "long").duration, 5000 * kMicro);
}

}  // namespace
}  // namespace tracelane
