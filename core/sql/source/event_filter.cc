#include "core/sql/source/event_filter.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/tables/event_table.h"
#include "core/base/text.h"

namespace tracelane::sql {
namespace {

// As LIKE does it: other letters stay as they are.
std::string withAsciiLowered(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lowered;
}

// A cell is a rounded quotient, so the bounds leave room for what that may have moved.
TimeRange timesBetween(double leastMs, double mostMs) {
  const Picos least = fromMillis(leastMs);
  const Picos most = fromMillis(mostMs);
  const auto slack = [](Picos time) { return 1 + (std::abs(time) >> 48); };
  return {least - slack(least), most + slack(most)};
}

void narrow(TimeRange& range, TimeRange bounds) {
  range = {std::max(range.start, bounds.start), std::min(range.end, bounds.end)};
}

}  // namespace

EventAccess accessTo(std::string_view columnId, const Trace& trace) {
  const double rows = trace.idCount();
  if (columnId == "id") return {1, true};
  if (columnId == "start_ms" || columnId == "end_ms") return {4, true};
  if (columnId == "parent") return {4};
  if (columnId == "name") return {4 + rows / 200, false, true};
  if (columnId == "step" || columnId == "step_number") return {4 + rows / 50};
  if (columnId == "track" || columnId == "track_id") return {4 + rows / 10};
  // These only spare SQLite some rows. The store is read all the same.
  if (columnId == "host" || columnId == "category") return {4 + rows / 2};
  if (columnId == "duration_ms") return {4 + rows / 2, true};
  return {};
}

EventFilter::EventFilter(Indexes& indexes)
    : indexes_(&indexes), trace_(&indexes.hostSet().trace()) {
  for (const Track& track : trace_->tracks()) ownIdCount_ += track.derived ? 0 : track.eventCount;
}

void EventFilter::set(const std::vector<Filter>& filters, const std::string& step) {
  wanted_ = {.ids = {0, ownIdCount_}};
  name_ = category_ = std::nullopt;
  std::string part;
  for (const Filter& filter : filters) {
    if (filter.test != Test::kContains) {
      add(filter);
    } else if (filter.text.size() > part.size()) {
      part = withAsciiLowered(filter.text);
    }
  }
  if (!step.empty() && !wanted_.stepIds) narrowToStep(step, parseDouble(step));
  if (part != part_) hasPartByType_.assign(trace_->types.size(), std::nullopt);
  part_ = std::move(part);
  testsType_ = name_ || category_ || !part_.empty();
  if (name_ == kNoString || category_ == kNoString) wanted_.ids = {0, 0};
  findIds();
}

void EventFilter::add(const Filter& filter) {
  const std::string_view column = eventColumns()[filter.column].id;
  const double least = filter.test == Test::kAtMost ? -INFINITY : filter.number;
  const double most = filter.test == Test::kAtLeast ? INFINITY : filter.number;
  if (column == "id") {
    narrowIds(least, most);
  } else if (column == "start_ms") {
    narrow(wanted_.start, timesBetween(least, most));
  } else if (column == "end_ms") {
    const TimeRange ends = timesBetween(least, most);
    wanted_.leastEnd = std::max(wanted_.leastEnd, ends.start);
    narrow(wanted_.start, {-kForever, ends.end});
  } else if (column == "duration_ms") {
    narrow(wanted_.duration, timesBetween(least, most));
  } else if (column == "parent") {
    narrowToChildren(filter.number);
  } else if (column == "track_id") {
    narrowToTrack(filter.number);
  } else if (column == "track") {
    wanted_.track = filter.text;
  } else if (column == "host") {
    wanted_.host = filter.text;
  } else if (column == "name") {
    name_ = trace_->strings.find(filter.text);
  } else if (column == "category") {
    category_ = trace_->strings.find(filter.text);
  } else if (column == "step") {
    narrowToStep(filter.text, {});
  } else if (column == "step_number") {
    narrowToStep({}, filter.number);
  }
}

void EventFilter::narrowIds(double least, double most) {
  IndexRange& ids = wanted_.ids;
  const auto within = [&](double id) {
    return static_cast<EventId>(std::clamp<double>(id, ids.from, ids.to));
  };
  const EventId from = within(std::ceil(least));
  ids = {from, std::max(from, within(std::floor(most) + 1))};
}

void EventFilter::narrowToTrack(double id) {
  const auto& tracks = trace_->tracks();
  const bool exists = id >= 0 && id < static_cast<double>(tracks.size());
  const Track* track = exists ? &tracks[static_cast<size_t>(id)] : nullptr;
  if (track == nullptr || track->rows.empty()) return narrowIds(1, 0);
  const double first = track->firstIdOfRow[0];
  narrowIds(first, first + track->eventCount - 1);
}

void EventFilter::narrowToChildren(double parent) {
  if (parent < 0 || parent >= ownIdCount_) return narrowIds(1, 0);
  const EventPlace place = trace_->locate(static_cast<EventId>(parent));
  const Event event = trace_->event(static_cast<EventId>(parent));
  const Track& track = trace_->tracks()[place.track];
  narrow(wanted_.start, {event.start, event.end()});
  if (track.hasOverlaps) return narrowToTrack(track.id);
  if (place.row + 1 == track.rows.size()) return narrowIds(1, 0);
  const double first = track.firstIdOfRow[place.row + 1];
  narrowIds(first, first + track.rows[place.row + 1].size() - 1);
}

void EventFilter::narrowToStep(std::optional<std::string_view> name, std::optional<double> number) {
  const StepRanges& steps = indexes_->steps();
  std::vector<IndexRange>& ids = wanted_.stepIds.emplace();
  if (name) steps.appendOfName(*name, ids);
  if (number) steps.appendOfNumber(*number, ids);
  std::sort(ids.begin(), ids.end(), [](IndexRange a, IndexRange b) { return a.from < b.from; });
}

void EventFilter::findIds() {
  ids_.clear();
  const IndexRange bounds = wanted_.ids;
  if (!wanted_.stepIds) return addIds(bounds);
  EventId done = bounds.from;
  for (const IndexRange ids : *wanted_.stepIds) {
    addIds({std::max(ids.from, done), std::min(ids.to, bounds.to)});
    done = std::max(done, ids.to);
  }
}

void EventFilter::addIds(IndexRange ids) {
  const bool isTimed = wanted_.start.start > -kForever || wanted_.start.end < kForever ||
                       wanted_.leastEnd > -kForever;
  while (ids.from < ids.to) {
    if (!isTimed && !wanted_.host && !wanted_.track) return ids_.push_back(ids);
    const EventPlace place = trace_->locate(ids.from);
    const Track& track = trace_->tracks()[place.track];
    const bool isWanted = wanted_.track.value_or(track.name) == track.name &&
                          (!wanted_.host || *wanted_.host == trace_->hosts[track.host].name);
    if (isWanted) addIdsOfRow(track, place.row, ids);
    ids.from = isWanted ? track.firstIdOfRow[place.row] + track.rows[place.row].size()
                        : track.firstIdOfRow[0] + track.eventCount;
  }
}

void EventFilter::addIdsOfRow(const Track& track, uint32_t row, IndexRange ids) {
  const auto own = [&](Picos time) { return std::clamp(time, -kForever, kForever) - track.shift; };
  const Row& events = track.rows[row];
  const EventId first = track.firstIdOfRow[row];
  const EventId from =
      std::max({ids.from, first + events.firstStartingFrom(own(wanted_.start.start)),
                first + events.firstEndingFrom(own(wanted_.leastEnd))});
  const EventId to = std::min(ids.to, first + events.firstStartingFrom(own(wanted_.start.end) + 1));
  if (from < to) ids_.push_back({from, to});
}

bool EventFilter::keepsType(TypeId id) const {
  const EventType& type = trace_->types[id];
  if (name_.value_or(type.name) != type.name || category_.value_or(type.category) != type.category)
    return false;
  if (part_.empty()) return true;
  std::optional<bool>& hasPart = hasPartByType_[id];
  if (!hasPart) hasPart = contains(withAsciiLowered(trace_->strings[type.name]), part_);
  return *hasPart;
}

}  // namespace tracelane::sql
