#include "core/store/trace.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <map>
#include <utility>

#include "core/base/limits.h"

namespace tracelane {
namespace {

std::vector<CounterSeries> indexSeries(const Trace& trace, const Track& track) {
  std::map<StringId, size_t> indexOfKey;
  std::vector<std::pair<StringId, PagedArray<CounterSeries::Sample>>> found;
  forEachEvent(trace.types, track, {}, [&](const Event& event) {
    for (const ArgField& field : trace.types[event.type].fields) {
      const double value = trace.arg(event, &field).number().value_or(NAN);
      if (field.tag.place == ArgPlace::kOuter || !std::isfinite(value)) continue;
      const auto [entry, added] = indexOfKey.try_emplace(field.tag.key, found.size());
      if (added) found.emplace_back().first = field.tag.key;
      found[entry->second].second.push(
          {event.start - track.shift, value, event.id - track.firstIdOfRow[0]});
    }
  });
  std::vector<CounterSeries> series;
  series.reserve(found.size());
  for (auto& [key, samples] : found) series.emplace_back(key, std::move(samples));
  return series;
}

uint32_t lastAtOrBelow(const std::vector<EventId>& firstIds, EventId id) {
  return static_cast<uint32_t>(std::upper_bound(firstIds.begin(), firstIds.end(), id) -
                               firstIds.begin() - 1);
}

}  // namespace

TrackId Trace::addTrack(Track track, bool hasSeries) {
  // The model keeps a flag beside an id.
  constexpr EventId kMostEvents = INT32_MAX;
  if (track.eventCount > kMostEvents - idCount_)
    throw limitExceeded("events", kMostEvents, "events");
  assert(track.process < processes.size());
  assert(track.firstIdOfRow.size() == track.rows.size());
  assert(track.kind != TrackKind::kFlow || track.flowsOf < tracks_.size());
  track.id = static_cast<TrackId>(tracks_.size());
  track.host = processes[track.process].host;
  for (EventId& first : track.firstIdOfRow) first += idCount_;
  if (track.kind == TrackKind::kCounter && !hasSeries) track.series = indexSeries(*this, track);
  firstIdOfTrack_.push_back(idCount_);
  idCount_ += track.eventCount;
  return tracks_.emplace_back(std::move(track)).id;
}

Picos Trace::duration() const {
  Picos end = 0;
  for (const Host& host : hosts) end = std::max(end, host.clock.offset + host.duration);
  return end;
}

void Trace::setClocks(std::span<const HostClock> clocks) {
  assert(clocks.size() == hosts.size());
  Picos origin = kForever;
  for (const HostClock& clock : clocks) {
    if (std::abs(clock.offset) > kMaxSpan / 2) {
      throw invalidArgument("A host's clock offset must be less than six days.");
    }
    origin = std::min(origin, clock.offset);
  }
  for (Track& track : tracks_) {
    track.shift += clocks[track.host].offset - origin - hosts[track.host].clock.offset;
  }
  for (size_t host = 0; host < hosts.size(); ++host) {
    hosts[host].clock = clocks[host];
    hosts[host].clock.offset -= origin;
  }
}

EventPlace Trace::locate(EventId id) const {
  if (id >= idCount_) throw invalidArgument("There is no event " + std::to_string(id) + ".");
  const Track& track = tracks_[lastAtOrBelow(firstIdOfTrack_, id)];
  const uint32_t row = lastAtOrBelow(track.firstIdOfRow, id);
  return {track.id, row, id - track.firstIdOfRow[row]};
}

Event Trace::event(EventId id) const {
  const EventPlace place = locate(id);
  return RowCursor(types, tracks_[place.track], place.row, place.index).take();
}

ArgValue Trace::property(std::span<const RawArg> properties, std::string_view key) const {
  for (const RawArg& arg : properties) {
    if (strings[arg.tag.key] == key) return {arg, strings};
  }
  return {};
}

}  // namespace tracelane
