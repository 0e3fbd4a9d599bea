#include "core/model/links/flows.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/model/links/link_keys.h"

namespace tracelane {
namespace {

// Keeps a key that thousands of events share from flooding the answer.
constexpr size_t kMaxFlows = 1000;

// A few lookups are not worth the memory of an index of the links that events carry themselves.
// The other end is sought in ever wider ranges of time: whatever is found up to the first number of
// events, and until something is found up to the second.
constexpr size_t kEventsAlwaysSearched = 100'000;
constexpr size_t kMostEventsSearched = 2'000'000;

// Keys of different families never meet. Small numbers are XSpace's context types.
enum Family : uint64_t { kPackedFlow = uint64_t{1} << 40, kBindId, kSequence, kArrow };

constexpr Traits kLinkTraits =
    trait::kCorrelated | trait::kProducer | trait::kConsumer | trait::kOtherFlow;

uint64_t digestOf(uint64_t key, bool outgoing) { return mixHash(0, outgoing ? key : ~key) << 32; }

uint64_t keyBits(const ArgValue& value) { return hashBytes(value.toString()); }

}  // namespace

Flows::Flows(const Trace& trace, const Roles& roles, HostId host)
    : trace_(&trace), roles_(&roles), host_(host) {
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    if (track.kind == TrackKind::kFlow) bindArrows(track);
  }
}

void Flows::index(EventId id, std::vector<End>& ends) {
  for (const End& end : ends) (end.outgoing ? sources_ : targets_).add(end.key, id);
  ends.clear();
}

void Flows::appendOwnEnds(const Track& track, const Event& event, std::vector<End>& ends) const {
  const Trace& trace = *trace_;
  const Role& role = (*roles_)[event];
  if (role.has(trait::kCorrelated)) {
    const bool onThread = (*roles_)[track].use == TrackUse::kThread;
    ends.push_back({launchKey(trace, track, event, role), "launch", onThread});
  }
  if (role.has(trait::kProducer))
    ends.push_back({producerKey(trace, event, role), "producer", true});
  if (role.has(trait::kConsumer)) {
    ends.push_back({consumerKey(trace, event, role), "producer", false});
  }
  if (!role.has(trait::kOtherFlow)) return;

  const auto add = [&](uint64_t key, std::string_view kind, bool in, bool out) {
    if (in) ends.push_back({key, kind, false, true});
    if (out) ends.push_back({key, kind, true, true});
  };
  if (const auto packed = fieldOf(trace, event, Field::kPackedFlow).integer()) {
    const auto bits = static_cast<uint64_t>(*packed);
    add(pairKey(kPackedFlow, bits >> 2), "flow", (bits & 1) != 0, (bits & 2) != 0);
  }
  if (const ArgValue id = fieldOf(trace, event, Field::kBindId)) {
    const auto isSet = [&](Field flag) {
      return fieldOf(trace, event, flag).integer().value_or(0) != 0;
    };
    add(pairKey(kBindId, keyBits(id)), "flow", isSet(Field::kFlowIn), isSet(Field::kFlowOut));
  }
  if (!bySequence_) return;
  if (const auto sequence = fieldOf(trace, event, Field::kSequenceNumber).integer()) {
    const bool backward = fieldOf(trace, event, Field::kForwardThread).integer().value_or(0) > 0;
    add(pairKey(kSequence, static_cast<uint64_t>(*sequence)), "backward", backward, !backward);
  }
}

void Flows::appendArrowEnds(const Event& arrow, std::vector<End>& ends) const {
  const EventType& type = trace_->types[arrow.type];
  std::string_view kind = trace_->strings[type.category];
  if (means(kind, Meaning::kLaunchArrow)) kind = "launch";
  if (means(kind, Meaning::kBackwardArrow)) kind = "backward";
  if (kind.empty()) kind = "flow";
  const ArgValue id = fieldOf(*trace_, arrow, Field::kArrowId);
  const uint64_t key = pairKey(kArrow + type.category, keyBits(id));
  if (type.phase != 's') ends.push_back({key, kind, false, true});
  if (type.phase != 'f') ends.push_back({key, kind, true, true});
}

// An arrow's end binds to the slice around it, or for a plain finish, to the next slice.
void Flows::bindArrows(const Track& arrows) {
  TrackCursor slices(trace_->types, trace_->tracks()[arrows.flowsOf]);
  bool more = slices.next();
  std::vector<Event> open;
  std::vector<End> ends;
  const auto closeBefore = [&](Picos time) {
    while (!open.empty() && open.back().end() < time) open.pop_back();
  };
  for (TrackCursor cursor(trace_->types, arrows); cursor.next();) {
    const Event& arrow = cursor.event();
    for (; more && slices.event().start <= arrow.start; more = slices.next()) {
      closeBefore(slices.event().start);
      open.push_back(slices.event());
    }
    closeBefore(arrow.start);
    const Name category(trace_->strings[trace_->types[arrow.type].category]);
    if (category.means(Meaning::kSequenceArrow)) bySequence_ = false;
    // PyTorch records a launch both as an arrow and as a correlation, which needs no index.
    if (category.means(Meaning::kCorrelatedArrow) && !open.empty() &&
        (*roles_)[open.back()].has(trait::kCorrelated)) {
      continue;
    }
    EventId slice = open.empty() ? kNoEvent : open.back().id;
    const bool bindsToNext = trace_->types[arrow.type].phase == 'f' &&
                             fieldOf(*trace_, arrow, Field::kArrowBinding).text() != "e";
    if (bindsToNext && (open.empty() || open.back().start < arrow.start)) {
      slice = more ? slices.event().id : kNoEvent;
    }
    if (slice == kNoEvent) continue;
    arrows_.add(slice, arrow.id);
    appendArrowEnds(arrow, ends);
    index(slice, ends);
  }
}

bool Flows::hasOtherEnd(const Track& track, const Event& other, const End& end,
                        std::vector<End>& scratch) const {
  scratch.clear();
  appendOwnEnds(track, other, scratch);
  return std::any_of(scratch.begin(), scratch.end(), [&](const End& found) {
    return found.key == end.key && found.outgoing != end.outgoing;
  });
}

std::vector<EventId> Flows::searchOtherEnds(const Event& event, const End& end) const {
  const Traits traits = end.chained            ? trait::kOtherFlow
                        : end.kind == "launch" ? trait::kCorrelated
                                               : trait::kProducer | trait::kConsumer;
  std::vector<End> scratch;
  for (Picos reach = 10 * kPicosPerMilli;; reach = std::min(4 * reach, kMaxSpan)) {
    size_t searched = 0;
    std::vector<EventId> others;
    for (const TrackId id : roles_->host(host_).tracks) {
      const Track& track = trace_->tracks()[id];
      if (((*roles_)[track].traits & traits) == 0) continue;
      const TimeRange range{event.start - reach, event.start + reach};
      forEachEvent(trace_->types, track, range, [&](const Event& other) {
        ++searched;
        if (other.id == event.id || !(*roles_)[other].has(traits)) return;
        if (hasOtherEnd(track, other, end, scratch)) others.push_back(other.id);
      });
    }
    if (reach >= std::min(trace_->hosts[host_].duration, kMaxSpan) ||
        searched > (others.empty() ? kMostEventsSearched : kEventsAlwaysSearched)) {
      return others;
    }
  }
}

const std::vector<uint64_t>& Flows::ownEnds() {
  if (ownEnds_) return *ownEnds_;
  std::vector<uint64_t> entries;
  std::vector<End> ends;
  for (const TrackId id : roles_->host(host_).tracks) {
    const Track& track = trace_->tracks()[id];
    if (((*roles_)[track].traits & kLinkTraits) == 0) continue;
    forEachEvent(trace_->types, track, {}, [&](const Event& event) {
      ends.clear();
      appendOwnEnds(track, event, ends);
      for (const End& end : ends) entries.push_back(digestOf(end.key, end.outgoing) | event.id);
    });
  }
  std::sort(entries.begin(), entries.end());
  return ownEnds_.emplace(std::move(entries));
}

std::vector<EventId> Flows::lookUpOtherEnds(const Event& event, const End& end) {
  const std::vector<uint64_t>& entries = ownEnds();
  const uint64_t digest = digestOf(end.key, !end.outgoing);
  std::vector<EventId> others;
  std::vector<End> scratch;
  for (auto at = std::lower_bound(entries.begin(), entries.end(), digest);
       at != entries.end() && *at >> 32 == digest >> 32 && others.size() < kMaxFlows; ++at) {
    const auto id = static_cast<EventId>(*at);
    const Track& track = trace_->tracks()[trace_->locate(id).track];
    if (id == event.id || !hasOtherEnd(track, trace_->event(id), end, scratch)) continue;
    others.push_back(id);
    if (!end.chained) break;
  }
  return others;
}

std::vector<EventId> Flows::otherEnds(const Event& event, const End& end, FlowLookup lookup) {
  std::vector<EventId> others;
  if ((end.outgoing ? sources_ : targets_).find(end.key) != KeyTable::kAbsent) {
    others = (end.outgoing ? targets_ : sources_).findAll(end.key);
    std::reverse(others.begin(), others.end());
  } else {
    others = lookup == FlowLookup::kAll ? searchOtherEnds(event, end) : lookUpOtherEnds(event, end);
  }
  std::erase(others, event.id);
  if (!end.chained || others.size() < 2) return others;
  std::vector<EventId> nearest;
  Picos least = kForever;
  for (const EventId id : others) {
    const Picos distance = (trace_->event(id).start - event.start) * (end.outgoing ? 1 : -1);
    if (distance < 0 || distance >= least) continue;
    least = distance;
    nearest = {id};
  }
  return nearest;
}

std::vector<Flow> Flows::of(EventId id, FlowLookup lookup) {
  const Event event = trace_->event(id);
  std::vector<End> ends;
  appendOwnEnds(trace_->tracks()[trace_->locate(id).track], event, ends);
  for (const EventId arrow : arrows_.findAll(id)) appendArrowEnds(trace_->event(arrow), ends);

  std::vector<Flow> flows;
  KeyTable seen;
  for (const End& end : ends) {
    for (const EventId other : otherEnds(event, end, lookup)) {
      if (flows.size() == kMaxFlows) return flows;
      // Old PyTorch traces record a launch as an arrow of another category too.
      const bool isNew = seen.indexOf(uint64_t{other} * 2 + (end.outgoing ? 1 : 0)) == flows.size();
      if (isNew) flows.push_back({end.kind, end.outgoing, other});
    }
  }
  return flows;
}

}  // namespace tracelane
