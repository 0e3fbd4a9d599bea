#include "core/query/busy_shares.h"
#include "core/query/distribution.h"
#include "core/query/flame_graph.h"
#include "core/query/neighbours.h"
#include "core/query/search.h"
#include "core/query/statistics.h"
#include "wasm/calls.h"
#include "wasm/conversions.h"

namespace tracelane {
namespace {

constexpr uint32_t kMostBins = 1'000'000;

// Sums that are whole picoseconds are written exactly.
void writeSum(JsonWriter& out, std::string_view key, double picos) {
  out.key(key);
  picos < 9e18 ? out.millis(static_cast<Picos>(picos)) : out.value(picos / kPicosPerMilli);
}

std::vector<RowSelection> readRowSelection(const Trace& trace, const JsonValue& tracks) {
  std::vector<RowSelection> selection;
  if (tracks.isNull()) {
    for (const Track* track : tracksIn(trace, {})) selection.push_back({track->id});
  }
  for (const JsonValue& entry : tracks.items) {
    if (entry.items.size() == 3) {
      selection.push_back({toIndex(entry.items[0], "A track"),
                           toIndex(entry.items[1], "A first row"),
                           toIndex(entry.items[2], "A row count")});
    } else {
      selection.push_back({toIndex(entry, "A track")});
    }
  }
  return selection;
}

const Call kView("view", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  const Trace& trace = session.trace();
  requiredNumber(parameters, "startMs");
  requiredNumber(parameters, "endMs");
  const BucketGrid grid(readRange(parameters), requiredNumber(parameters, "pixels"));
  session.viewport.query(trace, grid, readRowSelection(trace, parameters["tracks"]));

  out.beginObject().key("bucketMs").millis(grid.width()).key("newNames").beginArray();
  session.nameWasSent.resize(trace.strings.size());
  const ViewSlices& slices = session.viewport.slices;
  for (const StringId name : std::span(slices.name).first(slices.size)) {
    if (session.nameWasSent[name]) continue;
    session.nameWasSent[name] = true;
    out.beginArray().value(name).value(trace.strings[name]).endArray();
  }
  out.endArray().endObject();
});

const Call kEvent("event", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  const Trace& trace = session.trace();
  const Event event = trace.event(requiredIndex(parameters, "id"));
  const EventType& type = trace.types[event.type];
  writeSummaryFields(out.beginObject(), trace, event.id);
  out.field("category", trace.strings[type.category]);
  out.field("startPs", std::to_string(event.start))
      .field("durationPs", std::to_string(event.duration));
  out.key("selfMs").millis(selfTimeOf(trace, event.id)).key("args").beginObject();
  // The outer members come first, so that an argument of the same key wins.
  for (const ArgPlace place : {ArgPlace::kOuter, ArgPlace::kArgs}) {
    for (const ArgField& field : type.fields) {
      if (field.tag.place != place) continue;
      trace.arg(event, &field)
          .writeJson(out.key(trace.strings[field.tag.key]), ArgValue::Numbers::kSafeForJavaScript);
    }
  }
  writeSummary(out.endObject().key("parent"), trace, parentOf(trace, event.id));
  writeSummary(out.key("previous"), trace, neighbourOf(trace, event.id, -1));
  writeSummary(out.key("next"), trace, neighbourOf(trace, event.id, 1));
  out.endObject();
});

const Call kEventAt("eventAt", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  const Trace& trace = session.trace();
  const auto bounded = [](double millis) {
    return std::clamp(fromMillis(millis), -kMaxSpan, 3 * kMaxSpan);
  };
  writeSummary(
      out, trace,
      eventAt(trace, trackById(trace, requiredIndex(parameters, "track")),
              requiredIndex(parameters, "row"), bounded(requiredNumber(parameters, "timeMs")),
              bounded(optionalNumber(parameters, "toleranceMs").value_or(0))));
});

const Call kSearch("search", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  SearchRequest request{readScope(parameters)};
  if (!parameters["offset"].isNull()) request.offset = requiredIndex(parameters, "offset");
  if (!parameters["limit"].isNull()) request.limit = requiredIndex(parameters, "limit");
  if (!parameters["densityBins"].isNull())
    request.densityBins = toIndex(parameters["densityBins"], "densityBins", kMostBins);
  const SearchResult result = search(session.trace(), requiredText(parameters, "text"), request);
  out.beginObject().field("total", result.total).key("hits").beginArray();
  for (const EventId id : result.hits) writeSummary(out, session.trace(), id);
  out.endArray().key("density").beginArray();
  for (const uint32_t count : result.density) out.value(count);
  out.endArray().endObject();
});

const Call kStatistics("statistics", [](Session& session, const JsonValue& parameters,
                                        JsonWriter& out) {
  out.beginArray();
  for (const NameStatistics& name : statistics(session.trace(), readScope(parameters))) {
    out.beginObject().field("name", session.trace().strings[name.name]).field("count", name.count);
    writeSum(out, "totalMs", name.totalPs);
    writeSum(out, "selfMs", name.selfPs);
    out.key("minMs").millis(name.min).key("p50Ms").millis(name.percentiles[0]);
    out.key("p90Ms").millis(name.percentiles[1]).key("p99Ms").millis(name.percentiles[2]);
    out.key("maxMs").millis(name.max).endObject();
  }
  out.endArray();
});

const Call kFlameGraph("flameGraph", [](Session& session, const JsonValue& parameters,
                                        JsonWriter& out) {
  out.beginArray();
  for (const FlameNode& node : flameGraph(session.trace(), readScope(parameters))) {
    out.beginObject().field("name", session.trace().strings[node.name]);
    out.field("parent", node.parent).field("count", node.count);
    writeSum(out, "totalMs", node.totalPs);
    writeSum(out, "selfMs", node.selfPs);
    out.endObject();
  }
  out.endArray();
});

const Call kDistribution("distribution", [](Session& session, const JsonValue& parameters,
                                            JsonWriter& out) {
  const Distribution result =
      distribution(session.trace(), requiredText(parameters, "name"), readScope(parameters));
  out.beginObject().field("count", result.count).key("bins").beginArray();
  for (const DurationBin& bin : result.bins) {
    writeSum(out.beginObject(), "fromMs", bin.fromPs);
    writeSum(out, "toMs", bin.toPs);
    out.field("count", bin.count).endObject();
  }
  out.endArray().key("slowest").beginArray();
  for (const EventId id : result.slowest) writeSummary(out, session.trace(), id);
  out.endArray().endObject();
});

const Call kActivity("activity",
                     [](Session& session, const JsonValue& parameters, JsonWriter& out) {
                       out.beginArray();
                       for (const double share : busyShares(
                                session.trace(), toIndex(parameters["bins"], "bins", kMostBins))) {
                         out.value(std::round(share * 1e6) / 1e6);
                       }
                       out.endArray();
                     });

}  // namespace
}  // namespace tracelane
