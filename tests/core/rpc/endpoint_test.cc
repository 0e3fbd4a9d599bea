#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/core/support/rpc_client.h"

namespace tracelane {
namespace {

using std::chrono::hours;
using std::chrono::microseconds;
using testing::HasSubstr;

// Rows that are longer than one piece of a scan: nested on one thread, overlapping on another.
std::string longTrace() {
  std::string json = "[";
  const auto add = [&](const char* name, int tid, int ts, int dur) {
    json += JsonWriter()
                .beginObject()
                .field("ph", "X")
                .field("name", name)
                .field("pid", 1)
                .field("tid", tid)
                .field("ts", ts)
                .field("dur", dur)
                .endObject()
                .take() +
            ",";
  };
  for (int i = 1; i <= 70'000; ++i) {
    add("outer", 1, 100 * i, 50 + i % 41);
    add("inner", 1, 100 * i + 1, 1 + i % 37);
    if (i % 2 == 0) add("overlapping", 2, 100 * i, 210 + i % 7);
  }
  json.back() = ']';
  return json;
}

TEST(Endpoint, PausesChangeNoAnswer) {
  const std::string trace = longTrace();
  RpcClient pausing(microseconds(0));
  RpcClient steady(hours(1));
  ASSERT_EQ(pausing.load({trace})["events"].text, "175000");
  steady.load({trace});
  const std::vector<std::pair<std::string, std::string>> calls = {
      {"statistics", "{}"},
      {"statistics", R"({"startMs":100,"endMs":6900})"},
      {"flameGraph", "{}"},
      {"search", R"({"text":"er","offset":70000,"densityBins":9})"},
      {"distribution", R"({"name":"inner"})"},
  };
  for (const auto& [name, parameters] : calls) {
    pausing.pauseCount = 0;
    const std::string expected = steady.call(name, parameters);
    EXPECT_THAT(expected, HasSubstr("inner"));
    EXPECT_EQ(pausing.call(name, parameters), expected);
    EXPECT_GT(pausing.pauseCount, 1U) << name;
  }
  EXPECT_EQ(steady.pauseCount, 0U);
}

TEST(Endpoint, OthersPassAPausedCallButAnAlignmentKeepsItsTurn) {
  RpcClient client(microseconds(0));
  client.load({longTrace()});
  rpc::Endpoint& endpoint = client.endpoint;
  const auto isPaused = [&](rpc::Ticket ticket, const char* name, const char* parameters) {
    return endpoint.call(ticket, name, parameters).isPaused();
  };
  const char* const view = R"({"startMs":0,"endMs":1,"pixels":9})";
  const char* const alignment = R"({"method":"wall-clock"})";

  EXPECT_TRUE(isPaused(100, "statistics", "{}"));
  EXPECT_FALSE(isPaused(101, "view", view));
  EXPECT_TRUE(isPaused(102, "align", alignment));
  EXPECT_TRUE(isPaused(103, "view", view));
  endpoint.cancel(100);
  EXPECT_FALSE(isPaused(102, "align", alignment));
  EXPECT_FALSE(isPaused(103, "view", view));
}

TEST(Endpoint, EveryCallHasANameOfItsOwnAndRefusesMisuse) {
  std::set<std::string_view> names;
  for (const rpc::Call& call : rpc::allCalls()) {
    EXPECT_TRUE(names.insert(call.name).second) << call.name;
    RpcClient unloaded(hours(1));
    EXPECT_TRUE(JsonValue::parse(unloaded.call(call.name))) << call.name;
  }
  RpcClient client(hours(1));
  EXPECT_THAT(client.call("nothing"), HasSubstr("no operation"));
  EXPECT_THAT(client.call("steps", "{"), HasSubstr("not JSON"));
  EXPECT_THAT(client.call("steps"), HasSubstr("No trace is loaded"));
}

}  // namespace
}  // namespace tracelane
