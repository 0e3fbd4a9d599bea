// The shapes of these replies are in js/engine/analysis-types.ts.

#include "core/analysis/analyses.h"
#include "wasm/calls.h"
#include "wasm/conversions.h"

namespace tracelane {
namespace {

Analyses& analysesOf(Session& session) { return session.attached<Analyses>(); }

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

std::optional<uint32_t> optionalIndex(const JsonValue& parameters, std::string_view name) {
  if (parameters[name].isNull()) return {};
  return requiredIndex(parameters, name);
}

ToolOptions readToolOptions(const JsonValue& parameters) {
  ToolOptions options{.host = optionalIndex(parameters, "host")};
  if (!parameters["groupBy"].isNull()) options.groupBy = requiredText(parameters, "groupBy");
  return options;
}

const Call kSteps("steps", [](Session& session, const JsonValue&, JsonWriter& out) {
  out.beginArray();
  for (HostId host = 0; host < session.trace().hosts.size(); ++host) {
    for (const Step& step : analysesOf(session).derived().steps(host).steps) {
      writeStepFields(out.beginObject(), step, step.span);
      out.endObject();
    }
  }
  out.endArray();
});

const Call kStepBreakdown("stepBreakdown", [](Session& session, const JsonValue&, JsonWriter& out) {
  out.beginArray();
  for (HostId host = 0; host < session.trace().hosts.size(); ++host) {
    for (const StepRef& ref : analysesOf(session).profile().steps(host)) {
      writeStepFields(out.beginObject(), *ref.step, ref.step->window);
      writeParts(out, ref.split->parts);
      out.endObject();
    }
  }
  out.endArray();
});

const Call kTracks("tracks", [](Session& session, const JsonValue&, JsonWriter& out) {
  analysesOf(session).derived().addTracks();
  out.beginArray();
  for (const Track& track : session.trace().tracks()) writeTrack(out, session.trace(), track);
  out.endArray();
});

const Call kLinks("links", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  const Trace& trace = session.trace();
  Derived& derived = analysesOf(session).derived();
  const EventId id = requiredIndex(parameters, "id");
  const Step* step = derived.stepOf(trace.tracks()[trace.locate(id).track], trace.event(id));
  out.beginObject().key("step");
  if (step == nullptr) {
    out.null();
  } else {
    writeStepFields(out.beginObject(), *step, step->span);
    out.endObject();
  }
  out.key("flows").beginArray();
  for (const Flow& flow : derived.flowsOf(id)) {
    out.beginObject().field("kind", flow.kind).field("direction", flow.outgoing ? "out" : "in");
    writeSummary(out.key("event"), trace, flow.other);
    out.endObject();
  }
  out.endArray().endObject();
});

const Call kTools("tools", [](Session& session, const JsonValue&, JsonWriter& out) {
  out.beginArray();
  for (const Tool* tool : allTools()) {
    const std::string_view missing = tool->missing(analysesOf(session).selection());
    out.beginObject().field("name", tool->name).field("title", tool->title);
    out.field("available", missing.empty()).key("reason");
    (missing.empty() ? out.null() : out.value(missing)).endObject();
  }
  out.endArray();
});

const Call kTool("tool", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  out.raw(
      analysesOf(session).toolJson(requiredText(parameters, "name"), readToolOptions(parameters)));
});

const Call kToolCsv("toolCsv", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  out.value(analysesOf(session).toolCsv(requiredText(parameters, "name"),
                                        readToolOptions(parameters),
                                        optionalIndex(parameters, "table")));
});

}  // namespace
}  // namespace tracelane
