#include <algorithm>
#include <cmath>

#include "core/base/demangle.h"
#include "core/query/busy_shares.h"
#include "core/query/distribution.h"
#include "core/query/flame_graph.h"
#include "core/query/neighbours.h"
#include "core/query/search.h"
#include "core/query/statistics.h"
#include "core/rpc/calls.h"
#include "core/rpc/narrowing.h"
#include "core/rpc/parameters.h"
#include "core/rpc/shapes.h"

namespace tracelane::rpc {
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

void attachSlices(Reply& out, const ViewSlices& slices) {
  out.attach("slices.rows.track", slices.rows.track);
  out.attach("slices.rows.row", slices.rows.row);
  out.attach("slices.rows.first", slices.rows.first);
  out.attach("slices.rows.edgeMs", slices.rows.edgeMs);
  out.attach("slices.id", std::span(slices.id).first(slices.size));
  out.attach("slices.name", std::span(slices.name).first(slices.size));
  out.attach("slices.startMs", std::span(slices.startMs).first(slices.size));
  out.attach("slices.durationMs", std::span(slices.durationMs).first(slices.size));
  out.attach("slices.count", std::span(slices.count).first(slices.size));
  out.attach("slices.busy", std::span(slices.busy).first(slices.size));
}

void attachCounters(Reply& out, const ViewCounters& counters) {
  out.attach("counters.rows.track", counters.rows.track);
  out.attach("counters.rows.row", counters.rows.row);
  out.attach("counters.rows.first", counters.rows.first);
  out.attach("counters.rows.edgeMs", counters.rows.edgeMs);
  out.attach("counters.id", counters.id);
  out.attach("counters.timeMs", counters.timeMs);
  out.attach("counters.min", counters.min);
  out.attach("counters.max", counters.max);
  out.attach("counters.last", counters.last);
}

void viewCall(Session& session, const JsonValue& parameters, Reply& out) {
  const Trace& trace = session.trace();
  requiredNumber(parameters, "startMs");
  requiredNumber(parameters, "endMs");
  const BucketGrid grid(readRange(parameters), requiredNumber(parameters, "pixels"));
  session.viewport.query(trace, grid, readRowSelection(trace, parameters["tracks"]));

  out.beginObject().key("bucketMs").millis(grid.width()).key("newNames").beginArray();
  if (parameters["resendsNames"].isTrue()) session.nameWasSent.clear();
  session.nameWasSent.resize(trace.strings.size());
  const ViewSlices& slices = session.viewport.slices;
  for (const StringId name : std::span(slices.name).first(slices.size)) {
    if (session.nameWasSent[name]) continue;
    session.nameWasSent[name] = true;
    out.beginArray().value(name).value(trace.strings[name]).endArray();
  }
  out.endArray().endObject();
  attachSlices(out, slices);
  attachCounters(out, session.viewport.counters);
}

void eventCall(Session& session, const JsonValue& parameters, Reply& out) {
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
}

void eventAtCall(Session& session, const JsonValue& parameters, Reply& out) {
  const Trace& trace = session.trace();
  const auto bounded = [](double millis) {
    return std::clamp(fromMillis(millis), -kMaxSpan, 3 * kMaxSpan);
  };
  writeSummary(
      out, trace,
      eventAt(trace, trackById(trace, requiredIndex(parameters, "track")),
              requiredIndex(parameters, "row"), bounded(requiredNumber(parameters, "timeMs")),
              bounded(optionalNumber(parameters, "toleranceMs").value_or(0))));
}

void searchCall(Session& session, const JsonValue& parameters, Reply& out) {
  SearchRequest request{.scope = readScope(parameters), .test = readNarrowing(session, parameters)};
  if (!parameters["offset"].isNull()) request.offset = requiredIndex(parameters, "offset");
  if (!parameters["limit"].isNull()) request.limit = requiredIndex(parameters, "limit");
  if (!parameters["densityBins"].isNull())
    request.densityBins = toIndex(parameters["densityBins"], "densityBins", kMostBins);
  const SearchResult result =
      search(session.trace(), requiredText(parameters, "text"), request, session.checkpoint);
  out.beginObject().field("total", result.total).key("hits").beginArray();
  for (const EventId id : result.hits) writeSummary(out, session.trace(), id);
  out.endArray().key("density").beginArray();
  for (const uint32_t count : result.density) out.value(count);
  out.endArray().endObject();
}

void statisticsCall(Session& session, const JsonValue& parameters, Reply& out) {
  const EventTest test = readNarrowing(session, parameters);
  out.beginArray();
  for (const NameStatistics& name :
       statistics(session.trace(), readScope(parameters), session.checkpoint, test)) {
    out.beginObject().field("name", session.trace().strings[name.name]).field("count", name.count);
    writeSum(out, "totalMs", name.totalPs);
    writeSum(out, "selfMs", name.selfPs);
    out.key("minMs").millis(name.min).key("p50Ms").millis(name.percentiles[0]);
    out.key("p90Ms").millis(name.percentiles[1]).key("p99Ms").millis(name.percentiles[2]);
    out.key("maxMs").millis(name.max).endObject();
  }
  out.endArray();
}

void flameGraphCall(Session& session, const JsonValue& parameters, Reply& out) {
  out.beginArray();
  for (const FlameNode& node :
       flameGraph(session.trace(), readScope(parameters), session.checkpoint)) {
    out.beginObject().field("name", session.trace().strings[node.name]);
    out.field("parent", node.parent).field("count", node.count);
    writeSum(out, "totalMs", node.totalPs);
    writeSum(out, "selfMs", node.selfPs);
    out.endObject();
  }
  out.endArray();
}

void distributionCall(Session& session, const JsonValue& parameters, Reply& out) {
  const Distribution result = distribution(session.trace(), requiredText(parameters, "name"),
                                           readScope(parameters), session.checkpoint);
  out.beginObject().field("count", result.count).key("bins").beginArray();
  for (const DurationBin& bin : result.bins) {
    writeSum(out.beginObject(), "fromMs", bin.fromPs);
    writeSum(out, "toMs", bin.toPs);
    out.field("count", bin.count).endObject();
  }
  out.endArray().key("slowest").beginArray();
  for (const EventId id : result.slowest) writeSummary(out, session.trace(), id);
  out.endArray().endObject();
}

void activityCall(Session& session, const JsonValue& parameters, Reply& out) {
  out.beginArray();
  for (const double share :
       busyShares(session.trace(), toIndex(parameters["bins"], "bins", kMostBins))) {
    out.value(std::round(share * 1e6) / 1e6);
  }
  out.endArray();
}

void demangleCall(Session&, const JsonValue& parameters, Reply& out) {
  out.beginArray();
  for (const std::string& name : requiredTexts(parameters, "names")) out.value(demangled(name));
  out.endArray();
}

}  // namespace

std::vector<Call> queryCalls() {
  return {
      {"view", viewCall},
      {"event", eventCall},
      {"eventAt", eventAtCall},
      {"search", searchCall, Pace::kSliced},
      {"statistics", statisticsCall, Pace::kSliced},
      {"flameGraph", flameGraphCall, Pace::kSliced},
      {"distribution", distributionCall, Pace::kSliced},
      {"activity", activityCall},
      {"demangle", demangleCall},
  };
}

}  // namespace tracelane::rpc
