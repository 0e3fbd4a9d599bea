#include "core/import/xspace/plane_tracks.h"

#include <map>
#include <utility>

namespace tracelane {
namespace {

constexpr std::string_view kCounterLine = "_counters_";

class PlaneTracks {
 public:
  PlaneTracks(HostDraft& draft, TypeId firstType)
      : draft_(&draft), types_(&draft.types()), firstType_(firstType) {
    const StringId asyncKey = draft.strings().find("_a");
    for (TypeId id = firstType; id < types_->size(); ++id) {
      const ArgField* flag = (*types_)[id].find(asyncKey);
      isAsync_.push_back(flag != nullptr && !(flag->isConstant() && flag->highBits == 0));
      anyAsync_ = anyAsync_ || isAsync_.back();
    }
  }

  // `parts` share an id, and the first of them names the result.
  void add(std::span<PlaneLine* const> parts, int64_t sortIndex) {
    PlaneLine& line = *parts[0];
    if (parts.size() > 1) line.events = joined(parts);
    if (line.events.rows.empty()) return;
    line_ = &line;
    sortIndex_ = sortIndex;
    std::string name = line.displayName.empty() ? line.name : line.displayName;
    if (name.empty()) name = "Thread " + std::to_string(line.id);

    if (line.name == kCounterLine) return addCounters(line.events);
    const uint32_t asyncCount = anyAsync_ ? countAsync(line.events) : 0;
    if (asyncCount == 0 || asyncCount == line.events.eventCount) {
      const TrackKind kind = asyncCount == 0 ? TrackKind::kSlices : TrackKind::kAsync;
      return emit(std::move(line.events), name, kind);
    }
    auto groups = regroup(line.events, [&](TypeId type) { return isAsync(type) ? 1U : 0U; });
    line.events = {};
    emit(std::move(groups.at(0)).finish(), name, TrackKind::kSlices);
    emit(std::move(groups.at(1)).finish(), name + " (async)", TrackKind::kAsync);
  }

 private:
  [[nodiscard]] bool isAsync(TypeId type) const { return isAsync_[type - firstType_]; }

  [[nodiscard]] uint32_t countAsync(const Track& events) const {
    uint32_t count = 0;
    forEachEvent(*types_, events, {},
                 [&](const Event& event) { count += isAsync(event.type) ? 1 : 0; });
    return count;
  }

  [[nodiscard]] Track joined(std::span<PlaneLine* const> parts) const {
    TrackBuilder builder(*types_);
    for (PlaneLine* part : parts) {
      const Picos delta = (part->timestampNs - parts[0]->timestampNs) * kPicosPerNano;
      for (TrackCursor cursor(*types_, part->events); cursor.next();) {
        const Event& event = cursor.event();
        builder.addPacked(event.start + delta, event.duration, event.type, event.payload);
      }
      part->events = {};
    }
    return std::move(builder).finish();
  }

  template <class GroupOf>
  [[nodiscard]] std::map<uint32_t, TrackBuilder> regroup(const Track& events,
                                                         GroupOf groupOf) const {
    std::map<uint32_t, TrackBuilder> groups;
    for (TrackCursor cursor(*types_, events); cursor.next();) {
      const Event& event = cursor.event();
      groups.try_emplace(groupOf(event.type), *types_)
          .first->second.addPacked(event.start, event.duration, event.type, event.payload);
    }
    return groups;
  }

  void addCounters(const Track& events) {
    for (auto& [name, builder] :
         regroup(events, [&](TypeId type) { return (*types_)[type].name; })) {
      Track track = std::move(builder).finish();
      // Samples that last, and overlap, cannot be drawn as a curve.
      const TrackKind kind = track.rows.size() == 1 ? TrackKind::kCounter : TrackKind::kAsync;
      emit(std::move(track), std::string(draft_->strings()[name]), kind);
    }
  }

  void emit(Track track, std::string name, TrackKind kind) {
    track.name = std::move(name);
    track.key = std::to_string(line_->id);
    track.kind = kind;
    track.process = static_cast<ProcessId>(draft_->processes.size() - 1);
    track.sortIndex = sortIndex_;
    draft_->addTrack(std::move(track), *line_->clock);
  }

  HostDraft* draft_;
  const EventTypes* types_;
  TypeId firstType_;
  std::vector<bool> isAsync_;
  bool anyAsync_ = false;
  const PlaneLine* line_ = nullptr;
  int64_t sortIndex_ = 0;
};

}  // namespace

void addPlaneTracks(HostDraft& draft, std::vector<PlaneLine> lines, TypeId firstType) {
  std::vector<std::vector<PlaneLine*>> timelines;
  std::map<std::pair<int64_t, bool>, size_t> timelineOfId;
  for (PlaneLine& line : lines) {
    if (!line.clock->isUsed()) continue;
    size_t& index = timelineOfId.try_emplace({line.id, line.name == kCounterLine}, timelines.size())
                        .first->second;
    if (index < timelines.size() &&
        !linesAreNear(timelines[index][0]->timestampNs, line.timestampNs)) {
      index = timelines.size();
    }
    if (index == timelines.size()) timelines.emplace_back();
    timelines[index].push_back(&line);
  }

  // A host's lines keep the file's order, which is by name. A device's go by their ids.
  const bool byId = draft.processes.back().kind != ProcessKind::kHost;
  PlaneTracks tracks(draft, firstType);
  for (size_t i = 0; i < timelines.size(); ++i) {
    const PlaneLine& line = *timelines[i][0];
    const auto rowId = static_cast<uint32_t>(line.displayId != 0 ? line.displayId : line.id);
    tracks.add(timelines[i], byId ? rowId : static_cast<int64_t>(i));
  }
}

}  // namespace tracelane
