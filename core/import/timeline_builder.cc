#include "core/import/timeline_builder.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/base/note_types.h"
#include "core/dialects/trace_head.h"

namespace tracelane {
namespace {

constexpr int64_t kMaxSpanNs = kMaxSpan / kPicosPerNano / 2;

// It wraps, as damaged times may.
int64_t difference(int64_t later, int64_t earlier) {
  return static_cast<int64_t>(static_cast<uint64_t>(later) - static_cast<uint64_t>(earlier));
}

}  // namespace

TimelineBuilder::Group& TimelineBuilder::group(uint64_t pid, std::optional<uint64_t> device) {
  const uint32_t index = groupIndex_.indexOf(pairKey(mixHash(1, pid), device ? *device + 1 : 0));
  if (index < groups_.size()) return groups_[index];
  draft_->countTrack(0);
  // The upper half of a pid tells machines apart.
  const uint64_t id = device.value_or(static_cast<uint32_t>(pid));
  const std::string key = std::to_string(id);
  return groups_.emplace_back(
      Group{{.name = (device ? "GPU " : "Process ") + key,
             .key = key,
             .kind = device ? ProcessKind::kGpu : ProcessKind::kHost,
             .sortIndex = static_cast<int64_t>(id % INT32_MAX) + (device ? INT32_MAX : 0)},
            pid,
            device});
}

TimelineBuilder::Lane& TimelineBuilder::lane(Group& group, uint64_t key, TrackKind kind) {
  const uint64_t family = mixHash(mixHash(mixHash(1, group.pid), group.device.value_or(UINT64_MAX)),
                                  static_cast<uint64_t>(kind));
  const uint32_t index = laneIndex_.indexOf(pairKey(family, key));
  if (index < lanes_.size()) return lanes_[index];
  draft_->countTrack(0);
  return lanes_.emplace_back(Lane{&group, kind, key, TrackBuilder(draft_->types())});
}

template <class AddUntimed>
std::optional<TimeRange> TimelineBuilder::place(Lane& lane, int64_t startNs, int64_t endNs,
                                                StringId name, AddUntimed addUntimed) {
  if (!baseNs_) baseNs_ = startNs != 0 ? startNs : endNs;
  const int64_t sinceBaseNs = difference(startNs, *baseNs_);
  if (sinceBaseNs < -kMaxSpanNs || sinceBaseNs > kMaxSpanNs) [[unlikely]] {
    draft_->notes.add(note::kStrayTime, {}, draft_->strings()[name]);
    if (!lane.group->untimed) lane.group->untimed = std::make_unique<TrackBuilder>(draft_->types());
    addUntimed(*lane.group->untimed);
    return {};
  }
  int64_t durationNs = difference(endNs, startNs);
  if (durationNs < 0 || durationNs > kMaxSpanNs) [[unlikely]] {
    draft_->notes.add(note::kBadDuration, {}, draft_->strings()[name]);
    durationNs = 0;
  }
  const TimeRange span{sinceBaseNs * kPicosPerNano, (sinceBaseNs + durationNs) * kPicosPerNano};
  return clock_->admit(span.start, span.end) ? std::optional(span) : std::nullopt;
}

void TimelineBuilder::add(Lane& lane, int64_t startNs, int64_t endNs, const EventHead& head,
                          std::span<const RawArg> args) {
  const auto span = place(lane, startNs, endNs, head.name,
                          [&](TrackBuilder& untimed) { untimed.add(0, 0, head, args, encoder_); });
  if (span) lane.events.add(span->start, span->duration(), head, args, encoder_);
}

void TimelineBuilder::addPacked(Lane& lane, int64_t startNs, int64_t endNs, TypeId type,
                                const uint8_t* payload) {
  const auto span = place(lane, startNs, endNs, draft_->types().name(type),
                          [&](TrackBuilder& untimed) { untimed.addPacked(0, 0, type, payload); });
  if (span) lane.events.addPacked(span->start, span->duration(), type, payload);
}

void TimelineBuilder::addArrowEnd(Lane& lane, int64_t timeNs, uint64_t arrow, bool isSource) {
  const auto span = place(lane, timeNs, timeNs, kEmptyString, [](TrackBuilder&) {});
  if (!span) return;
  if (!lane.arrows) lane.arrows = std::make_unique<TrackBuilder>(draft_->types());
  StringPool& strings = draft_->strings();
  const std::array args = {
      RawArg{{strings.intern("id"), ArgKind::kUint, ArgPlace::kOuter}, arrow},
      RawArg{{strings.intern("bp"), ArgKind::kText, ArgPlace::kOuter}, strings.intern("e")}};
  const StringId name = strings.intern("flow");
  lane.arrows->add(span->start, 0, {name, name, isSource ? uint32_t{'s'} : uint32_t{'f'}}, args,
                   encoder_);
}

int64_t TimelineBuilder::lastNs() const {
  return clock_->isUsed() ? difference(baseNs_.value_or(0), -clock_->last / kPicosPerNano)
                          : INT64_MIN;
}

void TimelineBuilder::finish(std::optional<int64_t> wallClockZeroNs) {
  std::map<const Group*, ProcessId> ids;
  const auto idOf = [&](Group& group) {
    const auto [entry, isNew] =
        ids.try_emplace(&group, static_cast<ProcessId>(draft_->processes.size()));
    if (isNew) {
      draft_->processes.push_back(group.process);
      kept_.push_back(&group);
    }
    return entry->second;
  };
  for (Lane& lane : lanes_) {
    Track track = std::move(lane.events).finish();
    if (track.rows.empty() && !lane.arrows) continue;
    const bool isNumbered = lane.kind == TrackKind::kSlices;
    if (isNumbered) track.key = std::to_string(static_cast<int64_t>(lane.key));
    track.name =
        lane.name.empty() ? (lane.group->device ? "Stream " : "Thread ") + track.key : lane.name;
    track.kind = lane.kind;
    track.process = idOf(*lane.group);
    track.sortIndex =
        isNumbered && lane.key < INT32_MAX ? static_cast<int64_t>(lane.key) : INT32_MAX;
    Track arrows = lane.arrows ? std::move(*lane.arrows).finish() : Track();
    arrows.name = track.name + " (flows)";
    arrows.key = track.key;
    arrows.kind = TrackKind::kFlow;
    arrows.process = track.process;
    arrows.sortIndex = track.sortIndex;
    arrows.flowsOf = draft_->addTrack(std::move(track), *clock_);
    if (lane.arrows) draft_->addTrack(std::move(arrows), *clock_);
  }
  for (Group& group : groups_) {
    if (group.untimed) draft_->addUntimedTrack(std::move(*group.untimed), idOf(group));
  }
  draft_->fileZeroSeconds = static_cast<double>(baseNs_.value_or(0)) / 1e9;
  if (!wallClockZeroNs) return;
  // Between 1973 and 2116, so that sums of it cannot overflow.
  const int64_t unixNs = difference(*wallClockZeroNs, difference(0, baseNs_.value_or(0)));
  if (unixNs > int64_t{100'000'000} * 1'000'000'000 && unixNs < int64_t{1} << 62)
    draft_->wallClockZeroNs = unixNs;
}

void TimelineBuilder::divideIntoRanks(const KeyTable& ranks) {
  // By machine, then by their first GPU, as launchers number them.
  std::map<uint64_t, uint64_t> firstDevices;
  for (const Group& group : groups_) {
    if (group.device) firstDevices.try_emplace(group.pid, *group.device);
  }
  std::vector<uint64_t> pids;
  for (const auto& [pid, device] : firstDevices) pids.push_back(pid);
  std::stable_sort(pids.begin(), pids.end(), [&](uint64_t a, uint64_t b) {
    return std::pair(a >> 32, firstDevices[a]) < std::pair(b >> 32, firstDevices[b]);
  });
  const bool areNumbered = std::all_of(
      pids.begin(), pids.end(), [&](uint64_t pid) { return ranks.find(pid) != KeyTable::kAbsent; });
  draft_->isUnnumberedRank = !areNumbered;
  if (pids.size() == 1 && areNumbered) {
    StringPool& strings = draft_->strings();
    draft_->host.properties.push_back(
        {{strings.intern(kJobInfoKey), ArgKind::kJson},
         strings.intern("{\"rank\":" + std::to_string(ranks.find(pids[0])) + '}')});
  }
  if (pids.size() < 2) return;

  std::map<uint64_t, size_t> members;
  for (const uint64_t pid : pids) {
    members[pid] = draft_->members.size();
    DividedHost& member = draft_->members.emplace_back();
    member.name = areNumbered ? "rank " + std::to_string(ranks.find(pid))
                              : "process " + std::to_string(static_cast<uint32_t>(pid));
    if (areNumbered) member.rank = ranks.find(pid);
  }
  // A launcher and the loaders' workers are left over.
  draft_->members.emplace_back();
  for (const Group* group : kept_) {
    const auto found = members.find(group->pid);
    draft_->memberOfProcess.push_back(found != members.end() ? found->second : pids.size());
  }
}

}  // namespace tracelane
