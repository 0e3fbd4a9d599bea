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
    const Sample* const end = series.samples().data() + series.samples().size();
    const auto firstFrom = [&](const Sample* from, Picos time) {
      return std::partition_point(from, end,
                                  [&](const Sample& sample) { return sample.time < time; });
    };
    const Picos lastTime = range_.end - track.shift;
    const Sample* from = firstFrom(series.samples().data(), range_.start - track.shift);
    while (from != end && from->time <= lastTime) {
      const Picos edge = (from->time & -grid_->width()) + grid_->width();
      const Sample* to = firstFrom(from, std::min(edge, lastTime + 1));
      const auto [low, high] = std::minmax_element(
          from, to, [](const Sample& a, const Sample& b) { return a.value < b.value; });
      for (const Sample* kept : {low, high, to - 1}) {
        thinned_.push_back(trace_->event(track.firstIdOfRow[0] + kept->eventIndex));
      }
      from = to;
    }
  }
}

}  // namespace tracelane
