#include "core/export/json_exporter.h"

#include <set>
#include <utility>

#include "core/base/host_list.h"
#include "core/base/json_writer.h"
#include "core/dialects/trace_head.h"
#include "core/export/host_list_writer.h"
#include "core/export/id_chooser.h"

namespace tracelane {
namespace {

class JsonExporter final : public Exporter {
 public:
  JsonExporter(const Trace& trace, const ExportRequest& request)
      : trace_(&trace),
        events_(trace, request),
        pids_(trace.processes.size(), -1),
        tids_(trace.tracks().size(), -1) {
    writeHeader();
  }

  std::string next() override {
    while (!done_ && out_.sizeBytes() < kPieceBytes) {
      if (const Event* event = track_ != nullptr ? events_.nextEvent() : nullptr) {
        writeEvent(*event);
      } else if ((track_ = events_.nextTrack()) != nullptr) {
        nameTrack(track_->kind == TrackKind::kFlow ? trace_->tracks()[track_->flowsOf] : *track_);
      } else {
        done_ = true;
        return out_.endArray().endObject().take() + "\n";
      }
    }
    return out_.take();
  }

 private:
  void writeHeader() {
    out_.beginObject().field("displayTimeUnit", "ns");
    std::set<HostId> hosts;
    for (const Track* track : events_.tracks()) hosts.insert(track->host);
    if (!hosts.empty()) {
      const Host& host = trace_->hosts[*hosts.begin()];
      if (host.wallClockStartNs) {
        out_.field("baseTimeNanoseconds",
                   *host.wallClockStartNs - host.clock.offset / kPicosPerNano);
      }
      const std::string hostList = hostListOf(*trace_, std::vector(hosts.begin(), hosts.end()));
      if (!hostList.empty()) out_.key(kHostListKey).raw(hostList);
      for (const RawArg& property : host.properties) {
        const std::string_view key = trace_->strings[property.tag.key];
        const bool ours =
            key == "displayTimeUnit" || key == "baseTimeNanoseconds" || key == "traceEvents";
        if (ours || (hosts.size() > 1 && key == kJobInfoKey)) continue;
        ArgValue(property, trace_->strings).writeJson(out_.key(key), ArgValue::Numbers::kExact);
      }
    }
    out_.key("traceEvents").beginArray();
  }

  void nameTrack(const Track& track) {
    const Process& process = trace_->processes[track.process];
    if (pids_[track.process] < 0) {
      pids_[track.process] = pidChooser_.choose(process.key);
      const std::string host =
          trace_->hosts.size() > 1 ? trace_->hosts[process.host].name + " " : "";
      writeLabels("process", pids_[track.process], 0, host + process.name, process.sortIndex);
    }
    if (track.process != tidProcess_) tidChooser_ = {};
    tidProcess_ = track.process;
    pid_ = pids_[track.process];
    if (tids_[track.id] < 0) {
      // Derived tracks come after other processes' tracks, so they take ids from a range of their
      // own.
      tids_[track.id] =
          track.derived ? int64_t{2'000'000'000} + track.id : tidChooser_.choose(track.key);
      if (track.kind != TrackKind::kCounter)
        writeLabels("thread", pid_, tids_[track.id], track.name, track.sortIndex);
    }
    tid_ = tids_[track.id];
  }

  void writeLabels(const std::string& what, int64_t pid, int64_t tid, std::string_view name,
                   int64_t sortIndex) {
    const auto begin = [&](const char* suffix) -> JsonWriter& {
      out_.breakLine();
      out_.beginObject()
          .field("ph", "M")
          .field("name", what + suffix)
          .field("pid", pid)
          .field("tid", tid);
      return out_.key("args").beginObject();
    };
    begin("_name").field("name", name).endObject().endObject();
    begin("_sort_index").field("sort_index", sortIndex).endObject().endObject();
  }

  void writeEvent(const Event& event) {
    const EventType& type = trace_->types[event.type];
    const auto phase = static_cast<char>(track_->kind == TrackKind::kCounter ? 'C' : type.phase);
    beginEvent(event, phase, event.start);
    if (phase == 'X') out_.key("dur").micros(event.duration);
    bool opened = false;
    for (const ArgField& field : type.fields) {
      if (field.tag.place != ArgPlace::kArgs) continue;
      if (!std::exchange(opened, true)) out_.key("args").beginObject();
      writeArg(event, field);
    }
    if (opened) out_.endObject();
    out_.endObject();
    if (phase != 'b') return;
    beginEvent(event, 'e', event.end());
    out_.endObject();
  }

  void beginEvent(const Event& event, char phase, Picos time) {
    const EventType& type = trace_->types[event.type];
    out_.breakLine();
    out_.beginObject().field("ph", std::string_view(&phase, 1));
    if (type.category != kEmptyString) out_.field("cat", trace_->strings[type.category]);
    out_.field("name", trace_->strings[type.name]).field("pid", pid_).field("tid", tid_);
    for (const ArgField& field : type.fields) {
      if (field.tag.place == ArgPlace::kOuter) writeArg(event, field);
    }
    out_.key("ts").micros(time);
  }

  void writeArg(const Event& event, const ArgField& field) {
    trace_->arg(event, &field)
        .writeJson(out_.key(trace_->strings[field.tag.key]), ArgValue::Numbers::kExact);
  }

  const Trace* trace_;
  SelectedEvents events_;
  JsonWriter out_;
  const Track* track_ = nullptr;
  bool done_ = false;
  // Negative until named.
  std::vector<int64_t> pids_;
  std::vector<int64_t> tids_;
  IdChooser pidChooser_;
  IdChooser tidChooser_;
  ProcessId tidProcess_ = 0;
  int64_t pid_ = 0;
  int64_t tid_ = 0;
};

}  // namespace

std::unique_ptr<Exporter> jsonExporter(const Trace& trace, const ExportRequest& request) {
  return std::make_unique<JsonExporter>(trace, request);
}

}  // namespace tracelane
