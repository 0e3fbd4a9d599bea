#include "core/export/plugin_trace.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "core/base/error.h"
#include "core/export/plugin_writer.h"
#include "core/export/selected_events.h"

namespace tracelane {
namespace {

// A viewer's times have been through doubles, and it shows no duration as one picosecond.
constexpr Picos kKeyTolerance = kPicosPerNano;

// The events of the request whose names have the prefix, and the pinned ones.
struct PluginSelection {
  ExportRequest request;
  std::string prefix;
  std::vector<EventId> pinned;
};

class PluginExporter final : public Exporter {
 public:
  PluginExporter(RunModel& model, PluginWriter::Dialect dialect, PluginSelection selection)
      : trace_(&model.trace()),
        events_(*trace_, selection.request),
        prefix_(std::move(selection.prefix)),
        pinned_(std::move(selection.pinned)),
        writer_(model, dialect) {}

  std::string next() override {
    while (!done_ && writer_.sizeBytes() < kPieceBytes) {
      if (const Event* event = track_ != nullptr ? events_.nextEvent() : nullptr) {
        if (!trace_->name(*event).starts_with(prefix_)) continue;
        writer_.write(*track_, *event);
        std::erase(pinned_, event->id);
      } else if ((track_ = events_.nextTrack()) == nullptr) {
        finish();
      }
    }
    return writer_.take();
  }

 private:
  void finish() {
    for (const EventId id : pinned_) {
      writer_.write(trace_->tracks()[trace_->locate(id).track], trace_->event(id));
    }
    writer_.finish();
    done_ = true;
  }

  const Trace* trace_;
  SelectedEvents events_;
  std::string prefix_;
  std::vector<EventId> pinned_;
  PluginWriter writer_;
  const Track* track_ = nullptr;
  bool done_ = false;
};

Scope shownScope(RunModel& model) {
  model.addTracks();
  std::vector<TrackId> tracks;
  for (const Track& track : model.trace().tracks()) {
    if (PluginWriter::shows(track)) tracks.push_back(track.id);
  }
  return {.tracks = std::move(tracks)};
}

// The earliest event and the one that ends last, as far as they meet the scope's range.
std::vector<EventId> outermostEvents(const Trace& trace, const Scope& scope) {
  std::optional<EventRef> earliest;
  std::optional<EventRef> latest;
  for (const Track* track : tracksIn(trace, scope)) {
    for (uint32_t row = 0; row < track->rows.size(); ++row) {
      const uint32_t size = track->rows[row].size();
      if (size == 0) continue;
      const Event first = RowCursor(trace.types, *track, row).take();
      const Event last = RowCursor(trace.types, *track, row, size - 1).take();
      if (!earliest || first.start < earliest->start) earliest = first;
      if (!latest || last.end() > latest->end()) latest = last;
    }
  }
  std::vector<EventId> ids;
  for (const std::optional<EventRef>& event : {earliest, latest}) {
    const bool isRepeat = event && !ids.empty() && ids[0] == event->id;
    if (event && !isRepeat && scope.range.meets(event->start, event->end())) {
      ids.push_back(event->id);
    }
  }
  return ids;
}

EventId findEvent(const Trace& trace, const Scope& scope, const PluginEventKey& key) {
  const TimeRange around{key.start - kKeyTolerance, key.start + kKeyTolerance};
  // Whether it lacks the key's id, then how far off its times are.
  std::pair<bool, Picos> leastMismatch{true, kForever};
  EventId best = kNoEvent;
  for (const Track* track : tracksIn(trace, scope)) {
    forEachEvent(trace.types, *track, around, [&](const Event& event) {
      const Picos error =
          std::max(std::abs(event.start - key.start), std::abs(event.duration - key.duration));
      const std::pair mismatch{key.id != event.id, error};
      if (error > kKeyTolerance || mismatch >= leastMismatch) return;
      if (trace.name(event) != key.name) return;
      leastMismatch = mismatch;
      best = event.id;
    });
  }
  if (best == kNoEvent) throw invalidArgument("No event has that name, start and duration.");
  return best;
}

std::unique_ptr<Exporter> streaming(RunModel& model, PluginSelection selection) {
  return std::make_unique<PluginExporter>(model, PluginWriter::Dialect::kStreaming,
                                          std::move(selection));
}

}  // namespace

std::unique_ptr<Exporter> pluginWholeTrace(RunModel& model) {
  return std::make_unique<PluginExporter>(model, PluginWriter::Dialect::kWhole,
                                          PluginSelection{{shownScope(model)}});
}

std::unique_ptr<Exporter> pluginWindow(RunModel& model, TimeRange window,
                                       std::optional<double> resolution) {
  Scope scope = shownScope(model);
  scope.range = window;
  // The old viewer takes the trace's bounds from its first reply, so thinning must spare them.
  std::vector<EventId> pinned = outermostEvents(model.trace(), scope);
  if (window.start == window.end) resolution.reset();
  return streaming(model, {.request = {std::move(scope), resolution}, .pinned = std::move(pinned)});
}

std::unique_ptr<Exporter> pluginSearch(RunModel& model, std::string_view prefix) {
  return streaming(model, {.request = {shownScope(model)}, .prefix = std::string(prefix)});
}

std::unique_ptr<Exporter> pluginDetail(RunModel& model, const PluginEventKey& key) {
  const EventId id = findEvent(model.trace(), shownScope(model), key);
  const Scope nothing{.tracks = std::vector<TrackId>()};
  return streaming(model, {.request = {nothing}, .pinned = {id}});
}

}  // namespace tracelane
