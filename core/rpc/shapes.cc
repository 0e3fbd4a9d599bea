#include "core/rpc/shapes.h"

#include "core/model/programs/program_files.h"
#include "core/query/viewport.h"
#include "core/store/kind_names.h"

namespace tracelane::rpc {
namespace {

void writeHost(JsonWriter& out, const Host& host, size_t id) {
  out.beginObject().field("id", id).field("name", host.name).field("file", host.file);
  out.field("format", host.format).field("events", host.eventCount);
  out.key("offsetMs").millis(host.clock.offset).field("clockMethod", nameOf(host.clock.method));
  out.key("clockUncertaintyMs");
  host.clock.uncertainty ? out.millis(*host.clock.uncertainty) : out.null();
  out.key("wallClockStartNs");
  host.wallClockStartNs ? out.value(std::to_string(*host.wallClockStartNs)) : out.null();
  out.field("fileStartSeconds", host.fileStartSeconds);
  out.field("rank", host.rank).field("worldSize", host.worldSize).key("recordings").beginArray();
  for (const Recording& recording : host.recordings) {
    out.beginObject().field("file", recording.file).field("stage", recording.stage);
    out.key("startMs").millis(host.clock.offset + recording.range.start);
    out.key("endMs").millis(host.clock.offset + recording.range.end).endObject();
  }
  out.endArray().endObject();
}

void writeNote(JsonWriter& out, const Note& note) {
  out.beginObject().field("code", note.type->code);
  out.field("kind", note.type->kind == NoteKind::kRepair ? "repair" : "info");
  out.field("count", note.count).field("message", note.message()).key("file");
  note.file.empty() ? out.null() : out.value(note.file);
  out.field("offset", note.offset).endObject();
}

}  // namespace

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
  out.field("name", track.name).field("kind", nameOf(track.kind));
  out.field("sortIndex", track.sortIndex).field("rows", displayRowCount(track));
  out.field("events", track.eventCount).field("derived", track.derived).key("series").beginArray();
  for (const CounterSeries& series : track.series) {
    const Extremes extremes = series.extremes(0, series.samples().size());
    out.beginObject().field("name", trace.strings[series.name()]);
    out.field("min", extremes.min).field("max", extremes.max).endObject();
  }
  out.endArray().endObject();
}

void writeInfo(JsonWriter& out, const LoadedTrace& loaded) {
  const Trace& trace = *loaded.trace;
  std::string_view format = trace.hosts[0].format;
  uint64_t eventCount = 0;
  for (const Host& host : trace.hosts) {
    eventCount += host.eventCount;
    if (host.format != trace.hosts[0].format) format = "mixed";
  }
  out.beginObject().field("format", format).field("events", eventCount);
  out.field("programs", ProgramFiles(trace).distinct().size());
  out.key("durationMs").millis(trace.duration()).key("hosts").beginArray();
  for (size_t id = 0; id < trace.hosts.size(); ++id) writeHost(out, trace.hosts[id], id);
  out.endArray().key("processes").beginArray();
  for (size_t id = 0; id < trace.processes.size(); ++id) {
    const Process& process = trace.processes[id];
    out.beginObject().field("id", id).field("host", process.host).field("name", process.name);
    out.field("kind", nameOf(process.kind)).field("sortIndex", process.sortIndex).endObject();
  }
  out.endArray().key("tracks").beginArray();
  for (const Track& track : trace.tracks()) {
    if (!track.derived) writeTrack(out, trace, track);
  }
  out.endArray().key("notes").beginArray();
  for (const Note& note : trace.notes.all()) writeNote(out, note);
  out.endArray().key("runs").beginArray();
  for (const Run& run : loaded.runs) {
    out.beginObject().field("name", run.name).key("hosts").beginArray();
    for (const std::string& host : run.hosts) out.value(host);
    out.endArray().endObject();
  }
  out.endArray().field("run", loaded.run).endObject();
}

}  // namespace tracelane::rpc
