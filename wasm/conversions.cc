#include "wasm/conversions.h"

#include <array>
#include <cmath>

#include "core/base/error.h"

namespace tracelane {
namespace {

// In the order of their enums.
constexpr std::array kFormatNames = {"xspace", "trace", "json"};
constexpr std::array kClockMethodNames = {"none", "wall-clock", "collectives", "step", "manual"};
constexpr std::array kProcessKindNames = {"host", "gpu", "tpu", "other"};
constexpr std::array kTrackKindNames = {"slices", "async", "counter", "flow", "untimed"};

const char* nameIn(const auto& names, auto value) { return names[static_cast<size_t>(value)]; }

std::optional<std::vector<uint32_t>> optionalIndexes(const JsonValue& parameters,
                                                     std::string_view name) {
  const JsonValue& list = parameters[name];
  if (list.isNull()) return {};
  if (list.kind != JsonValue::Kind::kArray)
    throw invalidArgument(std::string(name) + " must be a list of ids.");
  std::vector<uint32_t> indexes;
  for (const JsonValue& item : list.items) indexes.push_back(toIndex(item, name));
  return indexes;
}

void writeHost(JsonWriter& out, const Host& host, size_t id) {
  out.beginObject().field("id", id).field("name", host.name).field("file", host.file);
  out.field("format", nameIn(kFormatNames, host.format)).field("events", host.eventCount);
  out.key("offsetMs")
      .millis(host.clock.offset)
      .field("clockMethod", nameIn(kClockMethodNames, host.clock.method));
  out.key("clockUncertaintyMs");
  host.clock.uncertainty ? out.millis(*host.clock.uncertainty) : out.null();
  out.key("wallClockStartNs");
  host.wallClockStartNs ? out.value(std::to_string(*host.wallClockStartNs)) : out.null();
  out.field("fileStartSeconds", host.fileStartSeconds).endObject();
}

void writeNote(JsonWriter& out, const Note& note) {
  out.beginObject().field("code", note.type->code);
  out.field("kind", note.type->kind == NoteKind::kRepair ? "repair" : "info");
  out.field("count", note.count).field("message", note.message()).key("file");
  note.file.empty() ? out.null() : out.value(note.file);
  out.field("offset", note.offset).endObject();
}

}  // namespace

std::optional<double> optionalNumber(const JsonValue& parameters, std::string_view name) {
  if (parameters[name].isNull()) return {};
  return requiredNumber(parameters, name);
}

double requiredNumber(const JsonValue& parameters, std::string_view name) {
  const auto number = parameters[name].number();
  if (!number) throw invalidArgument(std::string(name) + " must be a finite number.");
  return *number;
}

uint32_t toIndex(const JsonValue& value, std::string_view name, uint32_t most) {
  const double number = value.number().value_or(-1);
  if (number < 0 || number > most || number != std::floor(number)) {
    throw invalidArgument(std::string(name) + " must be a whole number from 0 to " +
                          std::to_string(most) + ".");
  }
  return static_cast<uint32_t>(number);
}

uint32_t requiredIndex(const JsonValue& parameters, std::string_view name) {
  return toIndex(parameters[name], name);
}

const std::string& requiredText(const JsonValue& parameters, std::string_view name) {
  if (parameters[name].kind != JsonValue::Kind::kString)
    throw invalidArgument(std::string(name) + " must be a string.");
  return parameters[name].text;
}

TimeRange readRange(const JsonValue& parameters) {
  const TimeRange range{fromMillis(optionalNumber(parameters, "startMs").value_or(-INFINITY)),
                        fromMillis(optionalNumber(parameters, "endMs").value_or(INFINITY))};
  if (range.end < range.start) throw invalidArgument("The range ends before it starts.");
  return range;
}

Scope readScope(const JsonValue& parameters) {
  return {readRange(parameters), optionalIndexes(parameters, "tracks"),
          optionalIndexes(parameters, "hosts"), parameters["derived"].isTrue()};
}

void writeSummaryFields(JsonWriter& out, const Trace& trace, EventId id) {
  const EventPlace place = trace.locate(id);
  const Event event = trace.event(id);
  out.field("id", id)
      .field("name", trace.name(event))
      .field("track", place.track)
      .field("row", place.row);
  out.key("startMs").millis(event.start).key("durationMs").millis(event.duration);
}

void writeSummary(JsonWriter& out, const Trace& trace, std::optional<EventId> id) {
  if (!id) {
    out.null();
    return;
  }
  writeSummaryFields(out.beginObject(), trace, *id);
  out.endObject();
}

void writeTrack(JsonWriter& out, const Trace& trace, const Track& track) {
  out.beginObject().field("id", track.id).field("host", track.host).field("process", track.process);
  out.field("name", track.name).field("kind", nameIn(kTrackKindNames, track.kind));
  out.field("sortIndex", track.sortIndex).field("rows", displayRowCount(track));
  out.field("events", track.eventCount).field("derived", track.derived).key("series").beginArray();
  for (const CounterSeries& series : track.series) {
    const Extremes extremes = series.extremes(0, series.samples().size());
    out.beginObject().field("name", trace.strings[series.name()]);
    out.field("min", extremes.min).field("max", extremes.max).endObject();
  }
  out.endArray().endObject();
}

void writeInfo(JsonWriter& out, Session& session) {
  const Trace& trace = session.trace();
  const char* format = nameIn(kFormatNames, trace.hosts[0].format);
  uint64_t eventCount = 0;
  for (const Host& host : trace.hosts) {
    eventCount += host.eventCount;
    if (host.format != trace.hosts[0].format) format = "mixed";
  }
  out.beginObject().field("format", format).field("events", eventCount);
  out.key("durationMs").millis(trace.duration()).key("hosts").beginArray();
  for (size_t id = 0; id < trace.hosts.size(); ++id) writeHost(out, trace.hosts[id], id);
  out.endArray().key("processes").beginArray();
  for (size_t id = 0; id < trace.processes.size(); ++id) {
    const Process& process = trace.processes[id];
    out.beginObject().field("id", id).field("host", process.host).field("name", process.name);
    out.field("kind", nameIn(kProcessKindNames, process.kind))
        .field("sortIndex", process.sortIndex)
        .endObject();
  }
  out.endArray().key("tracks").beginArray();
  for (const Track& track : trace.tracks()) {
    if (!track.derived) writeTrack(out, trace, track);
  }
  out.endArray().key("notes").beginArray();
  for (const Note& note : trace.notes.all()) writeNote(out, note);
  out.endArray().key("runs").beginArray();
  for (const Run& run : session.loaded.runs) {
    out.beginObject().field("name", run.name).key("hosts").beginArray();
    for (const std::string& host : run.hosts) out.value(host);
    out.endArray().endObject();
  }
  out.endArray().field("run", session.loaded.run).endObject();
}

}  // namespace tracelane
