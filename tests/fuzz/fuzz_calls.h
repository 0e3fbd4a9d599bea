#pragma once

// Everything that a user can ask of a loaded profile, through the calls that the worker makes.

#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include "tests/core/support/rpc_client.h"

namespace tracelane {

inline std::string withMember(std::string_view key, std::string_view text) {
  return JsonWriter().beginObject().field(key, text).endObject().take();
}

inline void askAboutEvents(RpcClient& client) {
  constexpr size_t kMostEvents = 24;
  client.value("view", R"({"startMs":0,"endMs":1e9,"pixels":50})");
  client.value("statistics");
  client.value("flameGraph");
  const JsonValue found = client.value("search", R"({"text":"","densityBins":3})");
  for (size_t i = 0; i < std::min(found["hits"].items.size(), kMostEvents); ++i) {
    const JsonValue& hit = found["hits"].items[i];
    client.value("links", R"({"id":)" + hit["id"].text + "}");
    client.value("owner", R"({"id":)" + hit["id"].text + "}");
    // Arguments may nest more deeply than the parser allows for the whole answer.
    client.call("event", R"({"id":)" + hit["id"].text + "}");
    client.value("distribution", withMember("name", hit["name"].text));
  }
}

// Those that are not available must refuse cleanly.
inline void askForTables(RpcClient& client) {
  for (const JsonValue& tool : client.value("tools").items) {
    for (const char* form : {"tool", "toolTables", "toolCsv"}) {
      client.value(form, withMember("name", tool["name"].text));
    }
  }
  for (const JsonValue& table : client.value("tables").items) {
    for (const char* form : {"table", "tableCsv"}) {
      client.value(form, withMember("name", table["name"].text));
    }
  }
}

inline void askInSql(RpcClient& client) {
  for (const JsonValue& table : client.value("tables").items)
    client.value("sql", withMember("query", "SELECT * FROM " + table["name"].text + " LIMIT 200"));
  for (const char* query : {
           "SELECT name, median(self_ms) FROM events GROUP BY name",
           "SELECT count(*) FROM events a JOIN events b ON b.parent = a.id WHERE a.id < 200",
           "SELECT count(*) FROM steps s JOIN events e ON e.step = s.name AND e.name LIKE '%a%'",
           "SELECT count(*) FROM (SELECT * FROM events LIMIT 20) a JOIN events b "
           "ON b.name = a.name AND b.end_ms >= a.start_ms AND b.start_ms <= a.end_ms",
           "SELECT count(*) FROM tracks t JOIN counters c ON c.track_id = t.id",
           "SELECT a.key FROM events e, json_each(e.args) a LIMIT 200",
       }) {
    client.value("sql", withMember("query", query));
  }
  client.value("statistics", R"({"device":true,"minDurationMs":0.001})");
  client.value("addTrack", R"({"name":"rows","spans":[{"event":0},{"startMs":1}]})");
}

inline void askForExports(RpcClient& client) {
  for (const std::string format : {"json", "xspace", "parquet", "plugin-window"}) {
    const JsonValue handle =
        client.value("exportStart", R"({"derived":true,"format":")" + format + "\"}");
    if (handle.isNull()) continue;
    const std::string parameters = R"({"handle":)" + handle.text + "}";
    client.call("exportNext", parameters);
    client.call("exportClose", parameters);
  }
}

inline std::string diffSummaryOf(RpcClient& client) {
  JsonWriter out;
  client.value("diffSummary").write(out);
  return out.take();
}

// Parts the files of one input, so that a fuzzer can make several hosts.
constexpr std::string_view kNextFile = "\n--next file--\n";

inline std::vector<std::string_view> filesIn(std::string_view bytes) {
  constexpr size_t kMostFiles = 4;
  std::vector<std::string_view> files;
  for (size_t end = bytes.find(kNextFile); end != bytes.npos && files.size() + 1 < kMostFiles;
       end = bytes.find(kNextFile)) {
    files.push_back(bytes.substr(0, end));
    bytes.remove_prefix(end + kNextFile.size());
  }
  files.push_back(bytes);
  return files;
}

// Beyond not crashing, every answer must be JSON, and pauses must not change what explain says.
inline void fuzzCalls(std::string_view bytes) {
  const std::vector<std::string_view> files = filesIn(bytes);
  RpcClient pausing(std::chrono::microseconds(0));
  if (pausing.load(files).isNull()) return;
  const std::string explanation = pausing.call("explain");
  for (const char* name : {"explain", "steps", "stepBreakdown", "tracks"}) pausing.value(name);
  pausing.value("criticalPath");
  pausing.value("report", R"({"title":"<"})");
  pausing.value("whatIf", R"({"free":["host","communication"],"scale":{"e":1000}})");
  pausing.value("whatIf", R"({"free":["late-rank"]})");
  askForTables(pausing);
  askInSql(pausing);
  askAboutEvents(pausing);
  askForExports(pausing);

  RpcClient steady(std::chrono::hours(1));
  steady.load(files);
  if (steady.call("explain") != explanation) std::abort();

  RpcClient other(std::chrono::hours(1));
  RpcClient& after = files.size() > 1 && !other.load({files.back()}).isNull() ? other : steady;
  steady.value("diff",
               R"({"a":)" + diffSummaryOf(pausing) + R"(,"b":)" + diffSummaryOf(after) + "}");

  pausing.value("align", R"({"method":"manual","host":0,"offsetMs":3})");
  pausing.value("align", R"({"method":"collectives"})");
  pausing.value("explain");
}

}  // namespace tracelane
