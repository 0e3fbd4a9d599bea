// The shapes of these replies are in js/engine/analysis-types.ts.

#include "core/analysis/diff/diff.h"
#include "core/analysis/findings/explain.h"
#include "core/base/error.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/rpc/shapes.h"
#include "core/xprof/tool.h"

namespace tracelane::rpc {
namespace {

void writeStepFields(JsonWriter& out, const Step& step, TimeRange range) {
  out.field("name", step.name).key("startMs").millis(range.start);
  out.key("durationMs").millis(range.duration()).field("number", step.number);
  out.field("host", step.host).field("inferred", step.inferred).field("event", step.event);
}

void writeParts(JsonWriter& out, const std::array<Picos, part::kCount>& parts) {
  out.key("partsMs").beginObject();
  for (size_t i = 0; i < parts.size(); ++i) out.key(part::kNames[i]).millis(parts[i]);
  out.endObject();
}

void writeFinding(JsonWriter& out, const Trace& trace, const Finding& finding) {
  out.beginObject().field("code", finding.code).field("summary", finding.summary).key("costMs");
  (finding.cost ? out.millis(*finding.cost) : out.null()).key("figures").beginArray();
  for (const Figure& figure : finding.figures) {
    out.beginObject().field("label", figure.label).key("value");
    (figure.text.empty() ? out.value(figure.value) : out.value(figure.text));
    out.field("unit", figure.unit).endObject();
  }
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
  ToolOptions options;
  if (!parameters["groupBy"].isNull()) options.groupBy = requiredText(parameters, "groupBy");
  return options;
}

void stepsCall(Session& session, const JsonValue&, Reply& out) {
  out.beginArray();
  for (HostId host = 0; host < session.trace().hosts.size(); ++host) {
    for (const Step& step : session.run().model.steps(host).steps) {
      writeStepFields(out.beginObject(), step, step.span);
      out.endObject();
    }
  }
  out.endArray();
}

void stepBreakdownCall(Session& session, const JsonValue&, Reply& out) {
  out.beginArray();
  for (HostId host = 0; host < session.trace().hosts.size(); ++host) {
    for (const MeasuredStep& ref : session.run().model.measuredSteps(host)) {
      writeStepFields(out.beginObject(), *ref.step, ref.step->window);
      writeParts(out, ref.split->parts);
      out.endObject();
    }
  }
  out.endArray();
}

void tracksCall(Session& session, const JsonValue&, Reply& out) {
  session.run().model.addTracks();
  out.beginArray();
  for (const Track& track : session.trace().tracks()) writeTrack(out, session.trace(), track);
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
    writeStepFields(out.beginObject(), *step, step->span);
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

void explainCall(Session& session, const JsonValue&, Reply& out) {
  const Explanation explanation = explain(session.run().hostSets.get());
  out.beginObject().field("healthy", explanation.healthy).field("summary", explanation.summary);
  out.key("typicalStep");
  if (explanation.typicalStep) {
    out.beginObject().key("durationMs").millis(explanation.typicalStep->duration());
    writeParts(out, explanation.typicalStep->parts);
    out.endObject();
  } else {
    out.null();
  }
  out.key("findings").beginArray();
  for (const Finding& finding : explanation.findings) writeFinding(out, session.trace(), finding);
  out.endArray().endObject();
}

void alignCall(Session& session, const JsonValue& parameters, Reply& out) {
  HostClocks& clocks = session.run().clocks;
  session.run().recentTables.clear();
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
  RunSummary::of(session.run().hostSets.get()).write(out);
}

void diffCall(Session&, const JsonValue& parameters, Reply& out) {
  const Diff result = diff(RunSummary::read(parameters["a"]), RunSummary::read(parameters["b"]));
  out.beginObject()
      .field("basis", result.perStep ? "step" : "busy")
      .field("summary", result.summary);
  writeChange(out.key("time"), result.time);
  writeChanges(out, "parts", result.parts);
  writeChanges(out, "ops", result.ops);
  writeChanges(out, "kernels", result.kernels);
  writeChanges(out, "memory", result.memory);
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
