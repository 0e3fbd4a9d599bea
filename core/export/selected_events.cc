#include "core/export/selected_events.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace tracelane {

SelectedEvents::SelectedEvents(const Trace& trace, const ExportRequest& request)
    : trace_(&trace), range_(request.scope.range), tracks_(tracksIn(trace, request.scope)) {
  if (!request.resolution) return;
  grid_.emplace(TimeRange{std::max<Picos>(range_.start, 0), std::min(range_.end, trace.duration())},
                *request.resolution);
}

const Track* SelectedEvents::nextTrack() {
  cursor_.reset();
  thinned_.clear();
  thinnedCount_ = 0;
  if (trackCount_ == tracks_.size()) return nullptr;
  const Track& track = *tracks_[trackCount_++];
  if (!grid_) {
    cursor_.emplace(trace_->types, track, range_);
    return &track;
  }
  if (track.kind == TrackKind::kCounter) {
    thinCounter(track);
  } else {
    thinSlices(track);
  }
  std::erase_if(thinned_,
                [&](const EventRef& event) { return !range_.meets(event.start, event.end()); });
  std::sort(thinned_.begin(), thinned_.end(), [](const EventRef& a, const EventRef& b) {
    return std::tuple(a.start, -a.duration, a.id) < std::tuple(b.start, -b.duration, b.id);
  });
  const auto sameId = [](const EventRef& a, const EventRef& b) { return a.id == b.id; };
  thinned_.erase(std::unique(thinned_.begin(), thinned_.end(), sameId), thinned_.end());
  return &track;
}

const Event* SelectedEvents::nextEvent() {
  if (cursor_) return cursor_->next() ? &cursor_->event() : nullptr;
  if (thinnedCount_ == thinned_.size()) return nullptr;
  current_ = trace_->event(thinned_[thinnedCount_++].id);
  return &current_;
}

void SelectedEvents::thinSlices(const Track& track) {
  Viewport view;
  view.query(*trace_, *grid_, std::array{RowSelection{track.id}});
  for (size_t i = 0; i < view.slices.size; ++i)
    thinned_.push_back(trace_->event(view.slices.id[i]));
}

void SelectedEvents::thinCounter(const Track& track) {
  using Sample = CounterSeries::Sample;
  for (const CounterSeries& series : track.series) {
    const PagedArray<Sample>& samples = series.samples();
    const Picos lastTime = range_.end - track.shift;
    size_t from = series.firstFrom(range_.start - track.shift);
    while (from < samples.size() && samples[from].time <= lastTime) {
      Sample low = samples[from];
      Sample high = low;
      const Picos edge = (low.time & -grid_->width()) + grid_->width();
      for (const size_t to = series.firstFrom(std::min(edge, lastTime + 1), from); from < to;
           ++from) {
        const Sample sample = samples[from];
        if (sample.value < low.value) low = sample;
        if (sample.value >= high.value) high = sample;
      }
      for (const Sample& kept : {low, high, samples[from - 1]})
        thinned_.push_back(trace_->event(track.firstIdOfRow[0] + kept.eventIndex));
    }
  }
}

}  // namespace tracelane
