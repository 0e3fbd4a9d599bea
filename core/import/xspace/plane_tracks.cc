#include "core/import/xspace/plane_tracks.h"

#include <map>
#include <utility>

#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr std::string_view kCounterLine = "_counters_";

// Phases other than 'X' come from the marks of our own exports.
TrackKind kindOfType(const EventType& type, StringId asyncKey) {
  const auto phase = static_cast<char>(type.phase);
  if (contains("stf", {&phase, 1})) return TrackKind::kFlow;
  const ArgField* flag = type.find(asyncKey);
  const bool flagged = flag != nullptr && !(flag->isConstant() && flag->highBits == 0);
  return flagged || contains("bnTp", {&phase, 1}) ? TrackKind::kAsync : TrackKind::kSlices;
}

class PlaneTracks {
 public:
  PlaneTracks(HostDraft& draft, TypeId firstType)
      : draft_(&draft), types_(&draft.types()), firstType_(firstType) {
    const StringId asyncKey = draft.strings().find("_a");
    for (TypeId id = firstType; id < types_->size(); ++id) {
      kinds_.push_back(kindOfType((*types_)[id], asyncKey));
      allSlices_ = allSlices_ && kinds_.back() == TrackKind::kSlices;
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
    std::map<TrackKind, Track> tracks = splitByKind(std::move(line.events));
    // Flows bind to the slices of their thread, even where it has none.
    if (tracks.contains(TrackKind::kFlow) && !tracks.contains(TrackKind::kSlices)) {
      tracks[TrackKind::kSlices] = TrackBuilder(*types_).finish();
    }
    TrackId slicesId = 0;
    for (auto& [kind, track] : tracks) {
      if (kind == TrackKind::kSlices) {
        slicesId = emit(std::move(track), name, kind);
      } else if (kind == TrackKind::kFlow) {
        track.flowsOf = slicesId;
        emit(std::move(track), name + " (flows)", kind);
      } else {
        emit(std::move(track), tracks.size() > 1 ? name + " (async)" : name, kind);
      }
    }
  }

 private:
  [[nodiscard]] TrackKind kindOf(TypeId type) const { return kinds_[type - firstType_]; }

  [[nodiscard]] std::map<TrackKind, Track> splitByKind(Track events) const {
    const TrackKind first = kindOf(RowCursor(*types_, events, 0).take().type);
    bool mixed = false;
    if (!allSlices_) {
      forEachEvent(*types_, events, {},
                   [&](const Event& event) { mixed = mixed || kindOf(event.type) != first; });
    }
    std::map<TrackKind, Track> tracks;
    if (!mixed) {
      tracks[first] = std::move(events);
      return tracks;
    }
    auto groups = regroup(events, [&](TypeId type) { return static_cast<uint32_t>(kindOf(type)); });
    events = {};
    for (auto& [kind, builder] : groups) {
      tracks[static_cast<TrackKind>(kind)] = std::move(builder).finish();
    }
    return tracks;
  }

  [[nodiscard]] Track joined(std::span<PlaneLine* const> parts) const {
    TrackBuilder builder(*types_);
    for (PlaneLine* part : parts) {
      const Picos delta = (part->timestampNs - parts[0]->timestampNs) * kPicosPerNano;
      for (TrackCursor cursor(*types_, part->events); cursor.next();) {
        builder.addCopy(cursor.event(), delta);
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
      groups.try_emplace(groupOf(event.type), *types_).first->second.addCopy(event);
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

  TrackId emit(Track track, std::string name, TrackKind kind) {
    track.name = std::move(name);
    track.key = std::to_string(line_->id);
    track.kind = kind;
    track.process = static_cast<ProcessId>(draft_->processes.size() - 1);
    track.sortIndex = sortIndex_;
    return draft_->addTrack(std::move(track), *line_->clock);
  }

  HostDraft* draft_;
  const EventTypes* types_;
  TypeId firstType_;
  std::vector<TrackKind> kinds_;
  bool allSlices_ = true;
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
