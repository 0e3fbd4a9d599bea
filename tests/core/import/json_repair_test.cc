// Faulty JSON traces: what is read, and what is said about it.

#include <gmock/gmock.h>

#include <algorithm>

#include "core/base/json_value.h"
#include "core/base/text.h"
#include "tests/core/support/inspect.h"
#include "tests/core/support/load.h"
#include "tests/core/support/random_json.h"

namespace tracelane {
namespace {

using testing::Contains;
using testing::ElementsAre;

constexpr std::string_view kFirst = R"({"ph":"X","name":"first","ts":1700000000000000,"dur":1})";
constexpr std::string_view kLast = R"({"ph":"X","name":"last","ts":1700000000000009,"dur":1})";
constexpr std::string_view kTimes = R"("ph":"X","ts":1700000000000004,"dur":2)";

std::unique_ptr<Trace> loadBetweenNeighbours(const std::string& event) {
  auto trace = loadBytes(jsonTraceOf({std::string(kFirst), event, std::string(kLast)}));
  EXPECT_EQ(eventNamed(*trace, "last").start, 9 * kPicosPerMicro) << event;
  EXPECT_EQ(trace->duration(), 10 * kPicosPerMicro) << event;
  return trace;
}

const std::vector<std::string> kUnescapedTexts = {
    R"(load("a.yaml", "r"))",
    R"(say "hi")",
    R"({"k": "v", "n": 1})",
    R"(a "b", c)",
    R"(x["key"])",
    R"(dict(a="}", b="]"))",
    "two\nlines",
    "bell\x07",
    R"(C:\Users\new\train.py)",
    R"(C:\data\)",
    R"(5" disk)",
};

const std::vector<std::string> kBareValues = {
    "inf", "-inf", "NaN", "-Infinity", "None", "True", "some words", "0x1f", "<unknown>", "1.2.3",
};

TEST(JsonRepair, UnescapedTextIsReadAsItStandsInEveryPosition) {
  for (const std::string& text : kUnescapedTexts) {
    const std::string quoted = '"' + text + '"';
    const std::string times(kTimes);
    for (const std::string& event :
         {R"({"name":)" + quoted + "," + times + "}", "{" + times + R"(,"name":)" + quoted + "}"}) {
      const auto trace = loadBetweenNeighbours(event);
      EXPECT_EQ(plainEvents(*trace).at(1).name, text) << event;
      EXPECT_THAT(noteCodes(*trace), ElementsAre("string-repaired")) << event;
    }
    for (const std::string& args :
         {R"("text":)" + quoted + R"(,"n":1)", R"("n":1,"text":)" + quoted}) {
      const auto trace =
          loadBetweenNeighbours(R"({"name":"op","args":{)" + args + "}," + times + "}");
      EXPECT_THAT(eventNamed(*trace, "op").args,
                  ElementsAre(std::pair("n", "1"), std::pair("text", text)))
          << args;
    }
  }
}

TEST(JsonRepair, BareValuesAreKeptAsText) {
  for (const std::string& value : kBareValues) {
    const auto trace =
        loadBetweenNeighbours(R"({"name":"op","args":{"a":)" + value + R"(,"b":[1,)" + value +
                              R"(],"c": )" + value + "}," + std::string(kTimes) + "}");
    EXPECT_THAT(eventNamed(*trace, "op").args,
                ElementsAre(std::pair("a", value), std::pair("b", R"([1,")" + value + R"("])"),
                            std::pair("c", value)));
    EXPECT_THAT(noteCodes(*trace), ElementsAre("syntax-repaired"));
  }
}

TEST(JsonRepair, MisplacedPunctuationCostsNothing) {
  for (const std::string members :
       {R"("name":"op","args":{"a":,"n":1})", R"("name":"op","args":{"n":1,"a":})",
        R"(name":"op","args":{n":1})", R"("name:"op","args":{"n:1})", R"(name:"op",args:{n:1})",
        R"(,"name":"op",,"args":{"n":1,})", R"("name":"op" "args":{"n":1})"}) {
    const auto trace = loadBetweenNeighbours("{" + members + "," + std::string(kTimes) + "}");
    EXPECT_THAT(eventNamed(*trace, "op").args, Contains(std::pair("n", "1"))) << members;
    EXPECT_EQ(eventNamed(*trace, "op").duration, 2 * kPicosPerMicro) << members;
    EXPECT_TRUE(hasRepairs(*trace)) << members;
  }
}

TEST(JsonRepair, FaultsAroundTheEventArrayCostNoEvent) {
  const std::string events = R"("traceEvents":[)" + std::string(kFirst) + "]";
  std::vector<std::string> values = kBareValues;
  for (const std::string& text : kUnescapedTexts) values.push_back('"' + text + '"');
  for (const std::string& value : values) {
    for (const std::string& json : {R"({"traceName":)" + value + "," + events + "}",
                                    R"({"log":[{"line":)" + value + "}]," + events + "}",
                                    "{" + events + R"(,"traceName":)" + value + "}"}) {
      const auto trace = loadBytes(json);
      EXPECT_EQ(trace->idCount(), 1) << json;
      EXPECT_TRUE(hasRepairs(*trace)) << json;
    }
  }
}

TEST(JsonRepair, OddEventsAreKeptAndNoted) {
  struct Case {
    std::string members;
    std::string code;
    Picos durationMicros;
  };
  for (const Case& odd : std::vector<Case>{
           {R"("ph":"B","ts":1700000000000004)", "begin-without-end", 6},
           {R"("ph":"E","ts":1700000000000004)", "end-without-begin", 0},
           {R"("ph":"X","dur":3)", "time-missing", 0},
           {R"("ph":"X","ts":null,"dur":3)", "time-missing", 0},
           {R"("ph":"X","ts":0,"dur":3)", "stray-time", 0},
           {R"("ph":"X","ts":1700000000000004,"dur":-3)", "bad-duration", 0},
           {R"("ts":1700000000000004,"dur":3)", "phase-missing", 3},
       }) {
    const auto trace = loadBetweenNeighbours(R"({"name":"odd",)" + odd.members + "}");
    EXPECT_THAT(noteCodes(*trace), ElementsAre(odd.code));
    EXPECT_EQ(eventNamed(*trace, "odd").duration, odd.durationMicros * kPicosPerMicro) << odd.code;
    if (odd.code != "bad-duration") continue;
    EXPECT_EQ(eventNamed(*trace, "odd").args.at("original_dur"), "-3");
  }
}

TEST(JsonRepair, ACutAnywhereKeepsEveryWholeEvent) {
  Random random(3);
  const std::vector<std::string> events = randomJsonEvents(random, 12);
  const std::string json = jsonTraceOf(events);
  for (size_t size = 1; size < json.size(); ++size) {
    const std::string cut = json.substr(0, size);
    const auto whole = std::count_if(events.begin(), events.end(), [&](const std::string& event) {
      return contains(cut, event);
    });
    if (whole == 0) {
      ASSERT_EQ(errorOf([&] { loadBytes(cut); }).code, "no-events") << cut;
      continue;
    }
    const auto trace = loadBytes(cut);
    ASSERT_EQ(trace->idCount(), whole) << cut;
    const size_t next = static_cast<size_t>(whole);
    if (next < events.size() && size > json.find(events[next])) {
      ASSERT_THAT(noteCodes(*trace), ElementsAre("cut-off")) << cut;
    }
  }
}

void damage(Random& random, std::string& event) {
  const auto anyOf = [&](char c) {
    const size_t at = event.find(c, random.index(event.size()));
    return at != std::string::npos ? at : event.find(c);
  };
  switch (random.below(7)) {
    case 0:
      event.insert(event.find('"', event.find("name") + 5) + 1,
                   kUnescapedTexts[random.index(kUnescapedTexts.size())]);
      break;
    case 1:
      event.insert(event.size() - 2,
                   R"(, "bad": )" + kBareValues[random.index(kBareValues.size())]);
      break;
    case 2:
      event.erase(anyOf(random.pick({'"', ':', ',', '}'})), 1);
      break;
    case 3:
      event.insert(anyOf(','), random.pick({",", "\"", "}", "]", "{", "["}));
      break;
    case 4:
      event.resize(1 + random.index(event.size() - 1));
      break;
    case 5:
      event[random.index(event.size())] = random.pick({'\0', '\n', '\\', '\xff', '"'});
      break;
    default:
      event = random.pick({"null", "", "7", "a log line", R"("text")"});
  }
}

TEST(JsonRepair, OneBadEventNeverCostsItsNeighbours) {
  for (uint64_t seed = 0; seed < 400; ++seed) {
    Random random(seed);
    std::vector<std::string> events = randomJsonEvents(random, 24);
    std::vector<PlainEvent> expected = plainEvents(*loadBytes(jsonTraceOf(events)));
    std::string damaged;
    for (size_t serial = 1 + random.index(8); serial < events.size();
         serial += 1 + random.index(8)) {
      damage(random, events[serial]);
      damaged += events[serial] + '\n';
      std::erase_if(expected, [&](const PlainEvent& event) {
        return event.args.at("serial") == std::to_string(serial);
      });
    }
    const std::string json = jsonTraceOf(events, random.pick({",", ",\n"}));
    const auto trace = importInChunks(json, json.size());
    ASSERT_EQ(describe(*importInChunks(json, 1 + random.index(200))), describe(*trace));
    std::vector<PlainEvent> found = plainEvents(*trace);
    // A damaged time may have moved the origin.
    const auto first = std::find_if(found.begin(), found.end(), [](const PlainEvent& event) {
      return event.args.contains("serial") && event.args.at("serial") == "0";
    });
    ASSERT_NE(first, found.end()) << "seed " << seed << ":\n" << damaged;
    for (PlainEvent& event : expected) {
      event.start += first->start;
      ASSERT_TRUE(std::binary_search(found.begin(), found.end(), event))
          << "seed " << seed << " lost " << event << " to:\n"
          << damaged;
    }
  }
}

void expectReading(const std::string& bytes, const JsonValue& reading, size_t chunkBytes) {
  if (!reading["error"].isNull()) {
    const std::string message =
        foldCase(errorOf([&] { importInChunks(bytes, chunkBytes); }).message);
    const std::vector<JsonValue>& words = reading["error"].items;
    EXPECT_TRUE(std::any_of(words.begin(), words.end(),
                            [&](const JsonValue& word) { return contains(message, word.text); }));
    return;
  }
  const auto trace = importInChunks(bytes, chunkBytes);
  const Picos origin = eventNamed(*trace, reading["slices"].items[0].items[0].text).start;
  for (const JsonValue& slice : reading["slices"].items) {
    const PlainEvent event = eventNamed(*trace, slice.items[0].text);
    EXPECT_EQ(toMicros(event.start - origin), slice.items[1].number());
    EXPECT_EQ(toMicros(event.duration), slice.items[2].number());
  }
  if (reading["note"].isNull()) return;
  EXPECT_EQ(hasRepairs(*trace), reading["note"].isTrue());
}

TEST(JsonRepair, TheAwkwardFilesReadRightlyAtEveryChunkSize) {
  const std::string folder = "tests/fixtures/awkward/";
  const JsonValue readings = JsonValue::parse(readFile(folder + "expected.json")).value();
  ASSERT_GT(readings.items.size(), 20);
  for (const JsonValue& reading : readings.items) {
    const std::string bytes = readFile(folder + reading.key);
    for (size_t chunkBytes = 1; chunkBytes <= bytes.size() && !HasFailure(); ++chunkBytes) {
      SCOPED_TRACE(reading.key + " in chunks of " + std::to_string(chunkBytes));
      expectReading(bytes, reading, chunkBytes);
    }
  }
}

}  // namespace
}  // namespace tracelane
