// The shapes of these replies are in js/engine/path-types.ts.

#include "core/rpc/path_calls.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/wording.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/rpc/shapes.h"

namespace tracelane::rpc {
namespace {

constexpr size_t kMostChanges = 64;
// A path is drawn this many bars wide.
constexpr Picos kBars = 400;

template <class Enum>
Enum readChoice(std::string_view text, std::span<const std::string_view> names,
                std::string_view what) {
  std::string all;
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == text) return static_cast<Enum>(i);
    all.append(i > 0 ? ", " : "").append(names[i]);
  }
  throw invalidArgument(sentence("{} must be one of {}, not {}.", {what, all, quotedName(text)}));
}

Changes readChanges(const JsonValue& parameters) {
  Changes changes;
  const JsonValue& scales = parameters["scale"];
  const auto add = [&](std::string text, std::optional<double> factor, const std::string& by) {
    if (text.empty() || !factor || !(*factor >= 0 && *factor <= kLargestFactor))
      throw invalidArgument("A scale needs a text to match, and a factor from 0 to 1000.");
    changes.scales.push_back(
        {std::move(text), *factor, readChoice<Scale::By>(by, kScaleFieldNames, "by")});
  };
  if (!scales.isNull() && scales.kind != JsonValue::Kind::kArray &&
      scales.kind != JsonValue::Kind::kObject)
    throw invalidArgument(
        "scale must be an object of factors by text, or a list of {match, factor}.");
  for (const JsonValue& scale : scales.items) {
    if (scales.kind == JsonValue::Kind::kObject) {
      add(scale.key, scale.number(), "any");
    } else {
      add(requiredText(scale, "match"), scale["factor"].number(),
          optionalText(scale, "by").value_or("any"));
    }
  }
  if (!parameters["free"].isNull()) {
    for (const std::string& name : requiredTexts(parameters, "free"))
      changes.freed.push_back(readChoice<Freed>(name, kFreedNames, "free"));
  }
  if (changes.scales.size() + changes.freed.size() > kMostChanges)
    throw invalidArgument(
        sentence("A prediction takes at most {} changes.", {std::to_string(kMostChanges)}));
  return changes;
}

HostSet& hostSetOf(Session& session, const JsonValue& parameters) {
  return session.run().hostSets.get(optionalIndex(parameters, "host"));
}

JobStep stepOf(HostSet& hostSet, const JsonValue& parameters) {
  return findJobStep(hostSet, parameters["step"].isNull() ? "" : parameters["step"].text);
}

void writeStepName(JsonWriter& out, const std::string& name) {
  out.field("step", name.empty() ? std::nullopt : std::optional(name));
}

// Stretches too short to see join the longest of their neighbours.
void writeBars(JsonWriter& out, const Trace& trace, const StepPath& path, Picos shortest) {
  out.beginArray();
  const std::vector<PathStretch>& all = path.stretches;
  for (size_t from = 0, to = 0; from < all.size(); from = to) {
    size_t longest = from;
    Picos duration = 0;
    do {
      if (all[to].duration > all[longest].duration) longest = to;
      duration += all[to++].duration;
    } while (to < all.size() && duration + all[to].duration <= shortest);
    const PathStretch& shown = all[longest];
    out.beginObject().key("startMs").millis(all[from].start).key("durationMs").millis(duration);
    out.field("reason", shown.description().name)
        .field("part", part::kNames[shown.description().part]);
    out.field("name", shown.event == kNoEvent ? "" : trace.name(trace.event(shown.event)))
        .endObject();
  }
  out.endArray();
}

void writeOutcome(JsonWriter& out, Picos baseline, const Prediction& prediction) {
  const auto writeTime = [&](std::string_view key, Picos time) {
    prediction.refusal.empty() ? out.key(key).millis(time) : out.key(key).null();
  };
  out.field("summary", prediction.summary).key("baselineMs").millis(baseline);
  writeTime("predictedMs", prediction.path.duration);
  writeTime("gainMs", baseline - prediction.path.duration);
}

void whatIfCall(Session& session, const JsonValue& parameters, Reply& out) {
  Changes changes = readChanges(parameters);
  HostSet& hostSet = hostSetOf(session, parameters);
  if (!changes.scales.empty()) hostSet.owners();
  WhatIf whatIf(hostSet, stepOf(hostSet, parameters));
  const Prediction prediction = whatIf.predict(std::move(changes));
  const Trace& trace = session.trace();
  writeStepName(out.beginObject().field("host", whatIf.step().host), whatIf.step().name);
  writeOutcome(out, whatIf.step().period, prediction);
  out.field("declined",
            prediction.refusal.empty() ? std::nullopt : std::optional(prediction.refusal))
      .key("limit");
  if (const Limit& limit = prediction.limit; limit.time > 0) {
    out.beginObject()
        .field("reason", limit.reason.name)
        .field("part", part::kNames[limit.reason.part])
        .key("ms")
        .millis(limit.time);
    writeSummary(out.key("event"), trace,
                 limit.event == kNoEvent ? std::nullopt : std::optional(limit.event));
    out.endObject();
  } else {
    out.null();
  }
  out.key("assumptions").beginArray();
  for (const std::string& assumption : prediction.assumptions) out.value(assumption);
  const Picos shortest = std::max(whatIf.recorded().duration, prediction.path.duration) / kBars;
  writeBars(out.endArray().key("recordedPath"), trace, whatIf.recorded(), shortest);
  writeBars(out.key("predictedPath"), trace, prediction.path, shortest);
  out.endObject();
}

// What the timeline needs to draw it. Each piece lies where its own host recorded it.
void criticalPathCall(Session& session, const JsonValue& parameters, Reply& out) {
  HostSet& hostSet = hostSetOf(session, parameters);
  const JobStep step = stepOf(hostSet, parameters);
  const StepGraph graph = buildStepGraph(hostSet, step);
  const StepPath path = replayOnce(graph, recordedTimes(graph));
  const Trace& trace = session.trace();
  std::vector<Picos> startOnHost(trace.hosts.size());
  for (const GraphRank& rank : graph.ranks)
    startOnHost[rank.step->host] = graph.ranks[0].start + rank.step->window.start - rank.start;

  writeStepName(out.beginObject().field("host", step.main().host), step.main().name);
  out.key("startMs")
      .millis(step.main().window.start)
      .key("durationMs")
      .millis(path.duration)
      .key("stretches")
      .beginArray();
  for (const PathStretch& stretch : path.stretches) {
    std::optional<EventPlace> place;
    if (stretch.event != kNoEvent) place = trace.locate(stretch.event);
    const HostId host = place ? trace.tracks()[place->track].host : step.main().host;
    out.beginObject()
        .key("startMs")
        .millis(startOnHost[host] + stretch.start)
        .key("durationMs")
        .millis(stretch.duration);
    out.field("reason", stretch.description().name);
    if (place) {
      out.field("event", stretch.event).field("track", place->track).field("row", place->row);
    } else {
      out.key("event").null().key("track").null().key("row").null();
    }
    out.endObject();
  }
  out.endArray().endObject();
}

}  // namespace

void writeSuggestions(JsonWriter& out, const std::vector<Prediction>& suggestions) {
  out.beginArray();
  for (const Prediction& prediction : suggestions) {
    writeStepName(out.beginObject(), prediction.step);
    writeOutcome(out, prediction.baseline, prediction);
    out.key("scale").beginArray();
    for (const Scale& scale : prediction.changes.scales) {
      out.beginObject().field("match", scale.text).field("factor", scale.factor);
      out.field("by", kScaleFieldNames[static_cast<size_t>(scale.by)]).endObject();
    }
    out.endArray().key("free").beginArray();
    for (const Freed what : prediction.changes.freed)
      out.value(kFreedNames[static_cast<size_t>(what)]);
    out.endArray().endObject();
  }
  out.endArray();
}

std::vector<Call> pathCalls() {
  return {
      {"criticalPath", criticalPathCall, Pace::kSliced},
      {"whatIf", whatIfCall, Pace::kSliced},
  };
}

}  // namespace tracelane::rpc
