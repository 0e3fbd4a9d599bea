#include "core/export/plugin_trace.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "tests/core/support/inspect.h"
#include "tests/core/support/load.h"

namespace tracelane {
namespace {

using testing::ElementsAre;

// A reply's events, less the metadata.
std::vector<JsonValue> eventsOf(const std::unique_ptr<Exporter>& exporter) {
  std::string text;
  for (std::string piece; !(piece = exporter->next()).empty();) text += piece;
  std::vector<JsonValue> events = JsonValue::parse(text).value_or(JsonValue())["traceEvents"].items;
  std::erase_if(events, [](const JsonValue& event) { return event["ph"].text == "M"; });
  return events;
}

std::string spelling(const JsonValue& event) {
  JsonWriter out;
  event.write(out);
  return out.take();
}

TEST(PluginTrace, SpellsAnEventAlikeInEveryWindowAndNeverTwice) {
  const auto trace = loadPaths({"tests/fixtures/recorded/tf-keras-input-bound/host0.xplane.pb"});
  RunModel model(*trace);
  std::set<std::string> all;
  for (const JsonValue& event : eventsOf(pluginWindow(model, {}, {}))) {
    EXPECT_TRUE(all.insert(spelling(event)).second);
  }

  const Picos eighth = trace->duration() / 8;
  for (Picos start = -eighth; start < trace->duration(); start += eighth) {
    std::set<std::string> seen;
    for (const JsonValue& event : eventsOf(pluginWindow(model, {start, start + 2 * eighth}, 20))) {
      EXPECT_TRUE(all.contains(spelling(event))) << spelling(event);
      EXPECT_TRUE(seen.insert(spelling(event)).second) << spelling(event);
    }
    EXPECT_FALSE(seen.empty());
    EXPECT_LT(seen.size(), all.size() / 4);
  }
}

TEST(PluginTrace, ThinningSparesTheFirstAndTheLastEvent) {
  const auto trace = loadBytes(R"([
    {"ph":"X","name":"first","pid":1,"tid":1,"ts":0,"dur":1},
    {"ph":"X","name":"short","pid":1,"tid":1,"ts":2,"dur":1},
    {"ph":"X","name":"long","pid":1,"tid":1,"ts":4,"dur":50},
    {"ph":"X","name":"last","pid":1,"tid":1,"ts":60,"dur":1}])");
  RunModel model(*trace);
  std::set<std::string> names;
  for (const JsonValue& event : eventsOf(pluginWindow(model, {}, 1))) {
    names.insert(event["name"].text);
  }
  EXPECT_THAT(names, ElementsAre("first", "last", "long"));
}

TEST(PluginTrace, MarksNoArrowThatTheTraceLacks) {
  const auto trace = loadBytes(R"([
    {"ph":"X","name":"a","pid":1,"tid":1,"ts":0,"dur":1,"bind_id":7,"flow_out":true},
    {"ph":"X","name":"b","pid":1,"tid":2,"ts":2,"dur":1,"bind_id":7,"flow_in":true,"flow_out":true},
    {"ph":"X","name":"c","pid":1,"tid":3,"ts":4,"dur":1,"bind_id":7,"flow_in":true}])");
  RunModel model(*trace);
  std::map<std::string, JsonValue> byName;
  for (const JsonValue& event : eventsOf(pluginWholeTrace(model))) {
    byName[event["name"].text] = event;
  }
  EXPECT_TRUE(byName["a"]["flow_out"].isTrue());
  EXPECT_TRUE(byName["b"]["flow_in"].isTrue());
  EXPECT_EQ(byName["a"]["bind_id"].text, byName["b"]["bind_id"].text);
  EXPECT_TRUE(byName.at("c")["bind_id"].isNull());
}

TEST(PluginTrace, DetailTellsTwinsApartByTheirId) {
  const auto trace = loadBytes(R"([
    {"ph":"X","name":"twin","pid":1,"tid":1,"ts":0,"dur":0},
    {"ph":"X","name":"twin","pid":1,"tid":2,"ts":0,"dur":0}])");
  RunModel model(*trace);
  for (const EventId id : {0U, 1U}) {
    const std::vector<JsonValue> events = eventsOf(pluginDetail(model, {"twin", 0, 1, id}));
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0]["z"].text, std::to_string(id));
  }
  EXPECT_EQ(errorOf([&] { pluginDetail(model, {"other"}); }).code, "invalid-argument");
}

}  // namespace
}  // namespace tracelane
