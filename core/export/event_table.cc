#include "core/export/event_table.h"

#include <unordered_map>

#include "core/base/json_writer.h"
#include "core/model/owners/owners.h"
#include "core/query/self_times.h"

namespace tracelane {
namespace {

// A batch walks the descendants of its events, so a larger one repeats less work.
constexpr size_t kBatchEvents = 32'768;

struct TableRow {
  EventRef event;
  Picos self;
  size_t depth = 0;
  std::optional<EventId> parent;
};

void fillNesting(const Trace& trace, const Track& track, std::vector<TableRow>& rows) {
  if (track.kind != TrackKind::kSlices || track.rows.size() == 1) return;
  TimeRange range{rows[0].event.start, rows[0].event.end()};
  std::unordered_map<EventId, TableRow*> rowOfEvent(rows.size());
  for (TableRow& row : rows) {
    range.end = std::max(range.end, row.event.end());
    rowOfEvent[row.event.id] = &row;
  }
  // Where events overlap, which one is the parent depends on what began before the range.
  if (track.hasOverlaps) range = widenedToWholeEvents(trace, track, range);
  std::vector<TableRow*> open(track.rows.size());
  std::vector<EventId> openIds(open.size());
  walkNesting(trace, track, range, [&](const Event& event, size_t depth, Picos taken) {
    if (depth > 0 && open[depth - 1] != nullptr) open[depth - 1]->self -= taken;
    const auto found = rowOfEvent.find(event.id);
    open[depth] = found != rowOfEvent.end() ? found->second : nullptr;
    openIds[depth] = event.id;
    if (open[depth] == nullptr) return;
    open[depth]->depth = depth;
    if (depth > 0) open[depth]->parent = openIds[depth - 1];
  });
}

class EventTableExporter final : public Exporter {
 public:
  EventTableExporter(RunModel& model, const ExportRequest& request)
      : model_(&model), trace_(&model.trace()), events_(*trace_, request) {}

  std::string next() override {
    if (rowCount_ == rows_.size() && !fillBatch()) return {};
    const Host& host = trace_->hosts[track_->host];
    JsonWriter out;
    out.beginObject().field("track", track_->id);
    if (host.wallClockStartNs) {
      const int64_t originNs = *host.wallClockStartNs - host.clock.offset / kPicosPerNano;
      out.field("originUnixNs", std::to_string(originNs));
    }
    out.key("rows").beginArray();
    while (rowCount_ < rows_.size() && out.sizeBytes() < kPieceBytes) {
      writeRow(out, rows_[rowCount_++]);
    }
    return out.endArray().endObject().take();
  }

 private:
  bool fillBatch() {
    rows_.clear();
    rowCount_ = 0;
    do {
      while (track_ != nullptr && rows_.size() < kBatchEvents) {
        const Event* event = events_.nextEvent();
        if (event == nullptr) break;
        rows_.push_back({*event, event->duration});
      }
    } while (rows_.empty() && (track_ = events_.nextTrack()) != nullptr);
    if (rows_.empty()) return false;
    fillNesting(*trace_, *track_, rows_);
    return true;
  }

  void writeRow(JsonWriter& out, const TableRow& row) {
    const Event event = trace_->event(row.event.id);
    const Step* step = model_->stepOf(*track_, event);
    const EventType& type = trace_->types[event.type];
    out.beginArray().value(trace_->strings[type.name]).value(trace_->strings[type.category]);
    step != nullptr ? out.value(step->name).value(step->number) : out.null().null();
    out.value(row.depth);
    for (const Picos time : {event.start, event.duration, row.self}) {
      // A JavaScript number holds picoseconds exactly for only two and a half hours.
      time < Picos{1} << 53 ? out.value(time) : out.value(std::to_string(time));
    }
    JsonWriter args;
    args.beginObject();
    for (const ArgField& field : type.fields) {
      const bool isHidden = field.tag.place == ArgPlace::kOuter && type.find(field.tag.key);
      if (isHidden) continue;
      trace_->arg(event, &field)
          .writeJson(args.key(trace_->strings[field.tag.key]), ArgValue::Numbers::kExact);
    }
    out.value(args.endObject().take()).value(event.id).value(row.parent);
    const Owner owner = model_->owners(track_->host).of(event.id);
    owner.launch != kNoEvent ? out.value(owner.launch) : out.null();
    step != nullptr ? out.value(trace_->strings[step->kind]) : out.null();
    out.value(owner.op).value(owner.module).endArray();
  }

  RunModel* model_;
  const Trace* trace_;
  SelectedEvents events_;
  const Track* track_ = nullptr;
  std::vector<TableRow> rows_;
  // How many of them are written.
  size_t rowCount_ = 0;
};

}  // namespace

std::unique_ptr<Exporter> eventTableExporter(RunModel& model, const ExportRequest& request) {
  // Here it may still pause.
  for (const Track* track : tracksIn(model.trace(), request.scope)) {
    model.steps(track->host);
    model.owners(track->host);
  }
  return std::make_unique<EventTableExporter>(model, request);
}

}  // namespace tracelane
