#include "core/export/plugin_writer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <tuple>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

// The viewers take a slice with no duration for one that never ended.
constexpr Picos kLeastDuration = 1;

uint32_t tidOf(const Track& track) { return track.id + 1; }

bool isThread(const Track& track) {
  return PluginWriter::shows(track) && track.kind != TrackKind::kCounter;
}

std::optional<EventId> firstSource(std::span<const Flow> flows) {
  const auto found =
      std::find_if(flows.begin(), flows.end(), [](const Flow& flow) { return !flow.outgoing; });
  return found == flows.end() ? std::nullopt : std::optional(found->other);
}

}  // namespace

PluginWriter::PluginWriter(RunModel& model, Dialect dialect)
    : model_(&model),
      trace_(&model.trace()),
      dialect_(dialect),
      pidOfProcess_(trace_->processes.size()) {
  out_.beginObject().field("displayTimeUnit", "ns");
  out_.key("metadata").beginObject().field("highres-ticks", true).endObject();
  out_.key("traceEvents").beginArray();
  nameProcesses();
  nameThreads();
}

void PluginWriter::nameProcesses() {
  const std::vector<Process>& processes = trace_->processes;
  std::vector<uint32_t> threadCounts(processes.size());
  std::vector<bool> isShown(processes.size());
  for (const Track& track : trace_->tracks()) {
    if (isThread(track)) ++threadCounts[track.process];
    if (shows(track)) isShown[track.process] = true;
  }
  std::vector<ProcessId> order(processes.size());
  std::iota(order.begin(), order.end(), 0);
  sortWith(order, [&](ProcessId a, ProcessId b) {
    return std::tie(processes[a].host, processes[a].sortIndex, a) <
           std::tie(processes[b].host, processes[b].sortIndex, b);
  });

  // The streaming viewer finds a process's host by the first word of its name.
  const bool namesHosts = dialect_ == Dialect::kStreaming || trace_->hosts.size() > 1;
  uint32_t pid = 0;
  for (const ProcessId id : order) {
    if (!isShown[id]) continue;
    pidOfProcess_[id] = ++pid;
    const std::string& host = trace_->hosts[processes[id].host].name;
    const std::string prefix = namesHosts && !host.empty() ? host + " " : "";
    beginMetadata("process_name", id).field("thread_count", threadCounts[id]);
    out_.key("args").beginObject().field("name", prefix + processes[id].name);
    out_.endObject().endObject();
    beginMetadata("process_sort_index", id);
    out_.key("args").beginObject().field("sort_index", pid).endObject().endObject();
  }
}

void PluginWriter::nameThreads() {
  for (const Track& track : trace_->tracks()) {
    if (!isThread(track)) continue;
    beginMetadata("thread_name", track.process).field("tid", tidOf(track));
    out_.key("args").beginObject().field("name", track.name).endObject().endObject();
    beginMetadata("thread_sort_index", track.process).field("tid", tidOf(track));
    out_.key("args").beginObject().field("sort_index", track.sortIndex).endObject().endObject();
  }
}

JsonWriter& PluginWriter::beginMetadata(std::string_view name, ProcessId process) {
  return out_.beginObject()
      .field("ph", "M")
      .field("pid", pidOfProcess_[process])
      .field("name", name);
}

void PluginWriter::write(const Track& track, const Event& event) {
  if (track.kind == TrackKind::kCounter) return writeCounter(track, event);
  ++eventCount_;
  if (track.kind == TrackKind::kAsync) return writeAsyncSpan(track, event);
  writeSlice(track, event);
}

// TensorBoard's viewer reads "ts" and "args". XProf's read "entries", which hold one series, so
// each of several becomes a counter of its own.
void PluginWriter::writeCounter(const Track& track, const Event& event) {
  const bool hasSeveral = track.series.size() > 1;
  if (hasSeveral && dialect_ == Dialect::kWhole) {
    beginEvent("C", track, event, event.start);
    writeArgs(event);
    out_.endObject();
    ++eventCount_;
    return;
  }
  for (const ArgField& field : trace_->types[event.type].fields) {
    const double value = trace_->arg(event, &field).number().value_or(NAN);
    if (field.tag.place != ArgPlace::kArgs || !std::isfinite(value)) continue;
    const std::string_view series = trace_->strings[field.tag.key];
    beginEvent("C", track, event, event.start, hasSeveral ? series : "");
    out_.key("args").beginObject().field(series, value).endObject();
    out_.field("event_stats", series).key("entries").beginArray();
    out_.beginArray().micros(event.start).value(value).endArray().endArray().endObject();
    ++eventCount_;
  }
}

void PluginWriter::beginEvent(std::string_view phase, const Track& track, const Event& event,
                              Picos time, std::string_view series) {
  out_.beginObject().field("ph", phase).field("pid", pidOfProcess_[track.process]);
  if (track.kind == TrackKind::kCounter) {
    out_.field("name", series.empty() ? track.name : track.name + " " + std::string(series));
  } else {
    out_.field("tid", tidOf(track)).field("name", trace_->name(event));
  }
  out_.key("ts").micros(time);
  if (dialect_ == Dialect::kStreaming) out_.field("z", event.id);
}

void PluginWriter::writeSlice(const Track& track, const Event& event) {
  if (dialect_ == Dialect::kWhole && event.duration == 0) {
    beginEvent("i", track, event, event.start);
    out_.field("s", "t");
  } else {
    beginEvent("X", track, event, event.start);
    out_.key("dur").micros(std::max(event.duration, kLeastDuration));
    writeFlowMark(event.id);
  }
  const StringId category = trace_->types[event.type].category;
  if (category != kEmptyString) out_.field("cat", trace_->strings[category]);
  writeArgs(event);
  out_.endObject();
}

void PluginWriter::writeAsyncSpan(const Track& track, const Event& event) {
  beginEvent("b", track, event, event.start);
  out_.field("cat", track.name).field("id", event.id);
  writeArgs(event);
  out_.endObject();
  beginEvent("e", track, event, event.start + std::max(event.duration, kLeastDuration));
  out_.field("cat", track.name).field("id", event.id).endObject();
  ++eventCount_;
}

// A slice has room for one "bind_id". So an arrow shows where its source is the target of none.
void PluginWriter::writeFlowMark(EventId id) {
  const std::vector<Flow> flows = model_->flowsOf(id, FlowLookup::kOnePerEnd);
  if (flows.empty()) return;
  const std::optional<EventId> source = firstSource(flows);
  if (source && firstSource(model_->flowsOf(*source, FlowLookup::kOnePerEnd))) return;
  // The viewers take 0 for no id.
  out_.field("bind_id", uint64_t{source.value_or(id)} + 1);
  out_.field(source ? "flow_in" : "flow_out", true);
}

void PluginWriter::writeArgs(const Event& event) {
  out_.key("args").beginObject();
  for (const ArgField& field : trace_->types[event.type].fields) {
    if (field.tag.place != ArgPlace::kArgs) continue;
    out_.key(trace_->strings[field.tag.key]);
    trace_->arg(event, &field).writeJson(out_, ArgValue::Numbers::kSafeForJavaScript);
  }
  out_.endObject();
}

void PluginWriter::finish() {
  out_.endArray();
  if (dialect_ == Dialect::kStreaming) {
    out_.field("returnedEventsSize", eventCount_);
    // Without this, the current viewer never asks for more.
    out_.field("filteredByVisibility", true);
    out_.key("fullTimespan").beginArray().value(0).millis(trace_->duration()).endArray();
    out_.field("showCounterMessage", "");
    out_.key("stackFrames").beginObject().endObject();
    out_.key("details").beginArray().endArray();
  }
  out_.endObject();
}

}  // namespace tracelane
