// The shapes of these replies are in js/engine/analysis-types.ts.

#include "core/analysis/diff/diff.h"
#include "core/analysis/diff/run_summariser.h"
#include "core/analysis/findings/explain.h"
#include "core/analysis/findings/finding_query.h"
#include "core/analysis/needs.h"
#include "core/analysis/summaries/utilisation.h"
#include "core/base/error.h"
#include "core/base/ordering.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/rpc/path_calls.h"
#include "core/rpc/shapes.h"
#include "core/xprof/tool.h"

namespace tracelane::rpc {
namespace {

void writeAttributes(JsonWriter& out, const IterationSize& size) {
  const auto write = [&](std::string_view key, std::optional<int64_t> count) {
    if (count) out.field(key, *count);
  };
  out.key("attributes").beginObject();
  write("requests", size.requests);
  write("tokens", size.tokens);
  write("prefillRequests", size.prefillRequests);
  write("prefillTokens", size.prefillTokens);
  write("decodeRequests", size.decodeRequests);
  write("decodeTokens", size.decodeTokens);
  out.endObject();
}

void writeStepFields(JsonWriter& out, const Trace& trace, const Step& step, TimeRange range) {
  out.field("name", step.name).key("startMs").millis(range.start);
  out.key("durationMs").millis(range.duration()).field("number", step.number);
  out.field("host", step.host).field("inferred", step.inferred).field("event", step.event);
  out.field("kind", trace.strings[step.kind]).key("periodMs").millis(step.period);
  writeAttributes(out, step.size);
}

void writeParts(JsonWriter& out, const TimeSplit& split) {
  out.key("partsMs").beginObject();
  for (uint8_t i = 0; i < part::kCount; ++i)
    out.key(part::kNames[i]).millis(split.part(part::Part{i}));
  out.endObject();
}

void writeFigures(JsonWriter& out, const StepFigures& figures) {
  out.field("steps", figures.count)
      .key("p50Ms")
      .millis(figures.p50)
      .key("p99Ms")
      .millis(figures.p99);
  out.field("tokensPerSecond", tidy(figures.tokensPerSecond));
}

void writeKind(JsonWriter& out, const KindSummary& kind) {
  writeFigures(out.beginObject().field("kind", kind.name), kind);
  writeParts(out.key("durationMs").millis(kind.duration), kind.split);
  out.key("periodMs").millis(kind.period).key("spreadMs").millis(kind.spread);
  out.field("sharePercent", tidy(100 * kind.share)).key("reasons").beginArray();
  const auto& times = kind.split.reasons;
  for (const uint32_t i :
       sortedIndexes(times.size(), [&](uint32_t a, uint32_t b) { return times[a] > times[b]; })) {
    if (times[i] == 0) break;
    out.beginObject().field("reason", reason::kDescriptions[i].name);
    out.field("part", part::kNames[reason::kDescriptions[i].part])
        .key("ms")
        .millis(times[i])
        .endObject();
  }
  out.endArray().key("sizes").beginArray();
  for (const SizeSummary& size : kind.sizes) {
    writeFigures(
        out.beginObject().field("minTokens", size.minTokens).field("maxTokens", size.maxTokens),
        size);
    out.endObject();
  }
  out.endArray().endObject();
}

void writeFinding(JsonWriter& out, const Trace& trace, const Finding& finding) {
  out.beginObject().field("code", finding.code).field("summary", finding.summary).key("costMs");
  (finding.cost ? out.millis(*finding.cost) : out.null()).key("figures").beginArray();
  for (const Figure& figure : finding.figures) {
    out.beginObject().field("label", figure.label).key("value");
    (figure.text.empty() ? out.value(figure.value) : out.value(figure.text));
    out.field("unit", figure.unit).endObject();
  }
  out.endArray().field("query", queryOf(finding)).key("evidence").beginArray();
  for (const std::string& sentence : finding.evidence) out.value(sentence);
  out.endArray().field("advice", finding.advice).field("host", finding.host).key("step");
  (finding.step.empty() ? out.null() : out.value(finding.step)).key("range");
  if (finding.range) {
    out.beginObject().key("startMs").millis(finding.range->start);
    out.key("endMs").millis(finding.range->end).endObject();
  } else {
    out.null();
  }
  out.key("events").beginArray();
  for (const EventId id : finding.events) writeSummary(out, trace, id);
  out.endArray().endObject();
}

const char* nameOf(Change::Status status) {
  using enum Change::Status;
  switch (status) {
    case kChanged:
      return "changed";
    case kNoise:
      return "noise";
    case kAppeared:
      return "appeared";
    case kGone:
      return "gone";
  }
  return "";
}

void writeChange(JsonWriter& out, const Change& change) {
  out.beginObject()
      .field("name", change.name)
      .field("a", tidy(change.a))
      .field("b", tidy(change.b));
  out.field("delta", tidy(change.delta)).field("percent", tidy(change.percent()));
  out.field("spread", tidy(change.spread));
  out.field("status", nameOf(change.status)).endObject();
}

void writeChanges(JsonWriter& out, std::string_view key, const std::vector<Change>& changes) {
  out.key(key).beginArray();
  for (const Change& change : changes) writeChange(out, change);
  out.endArray();
}

HostSet& hostSetOf(Session& session, const JsonValue& parameters) {
  return session.run().hostSets.get(optionalIndex(parameters, "host"));
}

ToolOptions readToolOptions(const JsonValue& parameters) {
  ToolOptions options{.forFrontEnd = parameters["forFrontEnd"].isTrue()};
  if (!parameters["groupBy"].isNull()) options.groupBy = requiredText(parameters, "groupBy");
  return options;
}

void stepsCall(Session& session, const JsonValue&, Reply& out) {
  RunModel& model = session.run().model;
  const Trace& trace = session.trace();
  for (HostId host = 0; host < trace.hosts.size(); ++host) model.steps(host);
  out.beginArray();
  for (HostId host = 0; host < trace.hosts.size(); ++host) {
    for (const Step& step : model.steps(host).steps) {
      writeStepFields(out.beginObject(), trace, step, step.span);
      out.endObject();
    }
  }
  out.endArray();
}

void stepBreakdownCall(Session& session, const JsonValue&, Reply& out) {
  RunModel& model = session.run().model;
  const Trace& trace = session.trace();
  for (HostId host = 0; host < trace.hosts.size(); ++host) model.account(host);
  const std::vector<SharedStep>& shared = session.run().hostSets.get().sharedSteps();
  KeyTable matchOfStep;
  for (uint32_t match = 0; match < shared.size(); ++match) {
    for (const MeasuredStep& ref : shared[match].ofHosts) matchOfStep.add(ref.step->event, match);
  }
  out.beginArray();
  for (HostId host = 0; host < trace.hosts.size(); ++host) {
    for (const MeasuredStep& ref : model.measuredSteps(host)) {
      writeStepFields(out.beginObject(), trace, *ref.step, ref.step->window);
      writeParts(out, *ref.split);
      const uint32_t match = matchOfStep.find(ref.step->event);
      out.field("match", match == KeyTable::kAbsent ? std::nullopt : std::optional(match));
      out.field("lostKernels", ref.lostKernels).endObject();
    }
  }
  out.endArray();
}

void tracksCall(Session& session, const JsonValue&, Reply& out) {
  session.run().model.addTracks();
  out.beginArray();
  for (const Track* track : tracksIn(session.trace(), {.derived = true}))
    writeTrack(out, session.trace(), *track);
  out.endArray();
}

void linksCall(Session& session, const JsonValue& parameters, Reply& out) {
  const Trace& trace = session.trace();
  RunModel& model = session.run().model;
  const EventId id = requiredIndex(parameters, "id");
  const Step* step = model.stepOf(trace.tracks()[trace.locate(id).track], trace.event(id));
  out.beginObject().key("step");
  if (step == nullptr) {
    out.null();
  } else {
    model.steps(step->host);
    writeStepFields(out.beginObject(), trace, *step, step->span);
    out.endObject();
  }
  out.key("flows").beginArray();
  for (const Flow& flow : model.flowsOf(id)) {
    out.beginObject().field("kind", flow.kind).field("direction", flow.outgoing ? "out" : "in");
    writeSummary(out.key("event"), trace, flow.other);
    out.endObject();
  }
  out.endArray().endObject();
}

void toolsCall(Session& session, const JsonValue&, Reply& out) {
  out.beginArray();
  for (const Tool* tool : allTools()) {
    const std::string_view missing = tool->missing(session.run().hostSets.get());
    out.beginObject().field("name", tool->name).field("title", tool->title);
    out.field("available", missing.empty()).key("reason");
    (missing.empty() ? out.null() : out.value(missing)).endObject();
  }
  out.endArray();
}

void toolCall(Session& session, const JsonValue& parameters, Reply& out) {
  out.raw(toolJson(hostSetOf(session, parameters), requiredText(parameters, "name"),
                   readToolOptions(parameters)));
}

void toolTablesCall(Session& session, const JsonValue& parameters, Reply& out) {
  out.raw(toolTablesJson(hostSetOf(session, parameters), requiredText(parameters, "name"),
                         readToolOptions(parameters)));
}

void toolCsvCall(Session& session, const JsonValue& parameters, Reply& out) {
  out.value(toolCsv(hostSetOf(session, parameters), requiredText(parameters, "name"),
                    readToolOptions(parameters), optionalIndex(parameters, "table")));
}

// Of the first rank alone, since each costs a pass over its events.
std::vector<Utilisation> sampleUtilisation(OpenRun& run) {
  HostSet& allHosts = run.hostSets.get();
  if (allHosts.hosts().empty() || !missingCosts(allHosts).empty()) return {};
  // All that may pause comes first.
  for (const HostId host : allHosts.hosts()) run.model.account(host);
  std::vector<Utilisation> uses = findUtilisation(run.hostSets.get(allHosts.ranks()[0]), "");
  std::erase_if(uses, [](const Utilisation& use) { return !(use.flops > 0); });
  return uses;
}

void writeUtilisation(JsonWriter& out, const std::vector<Utilisation>& uses) {
  out.key("utilisation").beginArray();
  for (const Utilisation& use : uses) {
    out.beginObject().field("kind", use.name).field("flops", tidy(use.flops));
    out.field("flopsPerSecond", tidy(use.flopsPerSecond()));
    out.field("mfuPercent", tidy(use.mfuPercent()));
    out.field("uncostedPercent", tidy(100 * use.uncosted / use.busy));
    out.field("isLowerBound", use.isLowerBound()).endObject();
  }
  out.endArray();
}

void explainCall(Session& session, const JsonValue&, Reply& out) {
  const std::vector<Utilisation> uses = sampleUtilisation(session.run());
  HostSet& allHosts = session.run().hostSets.get();
  const std::vector<Prediction> suggestions =
      allHosts.hasTimeline() ? suggestChanges(allHosts) : std::vector<Prediction>();
  const Explanation explanation = explain(allHosts);
  out.beginObject().field("healthy", explanation.healthy).field("summary", explanation.summary);
  out.key("typicalStep");
  if (explanation.kinds.empty()) {
    out.null();
  } else {
    writeParts(out.beginObject().key("durationMs").millis(explanation.kinds[0].duration),
               explanation.kinds[0].split);
    out.endObject();
  }
  out.key("kinds").beginArray();
  for (const KindSummary& kind : explanation.kinds) writeKind(out, kind);
  out.endArray().key("devices").beginArray();
  for (const DeviceSummary& device : explanation.devices) {
    out.beginObject().field("host", device.host).key("device");
    writeParts(device.name.empty() ? out.null() : out.value(device.name), device.split);
    out.endObject();
  }
  out.endArray();
  writeUtilisation(out, uses);
  out.key("findings").beginArray();
  for (const Finding& finding : explanation.findings) writeFinding(out, session.trace(), finding);
  writeSuggestions(out.endArray().key("suggestions"), suggestions);
  out.endObject();
}

void alignCall(Session& session, const JsonValue& parameters, Reply& out) {
  HostClocks& clocks = session.run().clocks;
  session.run().recentTables.clear();
  session.run().sqlIndexes.reset();
  const std::string& method = requiredText(parameters, "method");
  if (method == "wall-clock") {
    clocks.alignByWallClock();
  } else if (method == "collectives") {
    if (!clocks.alignByCollectives()) {
      throw invalidArgument(
          "No two hosts have matching collectives. Align them by a step instead.");
    }
  } else if (method == "step") {
    clocks.alignByStep(requiredText(parameters, "step"));
  } else if (method == "manual") {
    clocks.moveHost(requiredIndex(parameters, "host"),
                    fromMillis(requiredNumber(parameters, "offsetMs")));
  } else {
    throw invalidArgument("Hosts align by wall-clock, collectives, step or manual.");
  }
  writeInfo(out, session.loaded);
}

void diffSummaryCall(Session& session, const JsonValue&, Reply& out) {
  Checkpoint& kept = *session.checkpoint;
  if (!kept) kept = std::make_shared<RunSummariser>(session.run().hostSets.get());
  static_cast<RunSummariser*>(kept.get())->run().write(out);
}

void diffCall(Session&, const JsonValue& parameters, Reply& out) {
  const Diff result = diff(RunSummary::read(parameters["a"]), RunSummary::read(parameters["b"]));
  out.beginObject()
      .field("basis", result.perStep ? "step" : "busy")
      .field("summary", result.summary);
  writeChange(out.key("time"), result.time);
  out.key("measures").beginObject();
  const auto writeMeasure = [&](std::string_view key, const std::optional<Change>& change) {
    if (change) {
      writeChange(out.key(key), *change);
    } else {
      out.key(key).null();
    }
  };
  writeMeasure("median", result.median);
  writeMeasure("mean", result.mean);
  writeMeasure("p99", result.p99);
  writeMeasure("memory", result.peakMemory);
  out.endObject();
  writeMeasure("deviceTime", result.deviceTime);
  writeChanges(out, "kinds", result.kinds);
  writeChanges(out, "devices", result.devices);
  writeChanges(out, "parts", result.parts);
  writeChanges(out, "families", result.families);
  writeChanges(out, "shapes", result.shapes);
  writeChanges(out, "modules", result.modules);
  writeChanges(out, "ops", result.ops);
  writeChanges(out, "kernels", result.kernels);
  writeChanges(out, "memory", result.memory);
  writeChanges(out, "memoryRoles", result.memoryRoles);
  writeChanges(out, "memoryOwners", result.memoryOwners);
  out.field("hasTimes", result.hasTimes);
  out.endObject();
}

}  // namespace

std::vector<Call> analysisCalls() {
  return {
      {"steps", stepsCall, Pace::kSliced},
      {"stepBreakdown", stepBreakdownCall, Pace::kSliced},
      {"tracks", tracksCall, Pace::kSliced},
      {"links", linksCall, Pace::kSliced},
      {"tools", toolsCall, Pace::kSliced},
      {"tool", toolCall, Pace::kSliced},
      {"toolTables", toolTablesCall, Pace::kSliced},
      {"toolCsv", toolCsvCall, Pace::kSliced},
      {"explain", explainCall, Pace::kSliced},
      {"align", alignCall, Pace::kAlone},
      {"diffSummary", diffSummaryCall, Pace::kSliced},
      {"diff", diffCall},
  };
}

}  // namespace tracelane::rpc
