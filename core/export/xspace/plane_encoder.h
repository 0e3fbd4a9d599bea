#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/base/xspace_marks.h"
#include "core/export/xspace/plane_layout.h"

namespace tracelane {

// Encodes one plane's events, and the name tables that they turn out to need. An event gives the
// same bytes each time, so a first pass can measure what a second one writes.
class PlaneEncoder {
 public:
  PlaneEncoder(const Trace& trace, const PlaneLayout& plane);

  // As a field of XLine.
  void appendEvent(std::string& out, const Event& event, TrackKind kind);

  // The fields of XPlane that follow its lines. They are complete once every event was encoded.
  [[nodiscard]] size_t tailCount() const { return events_.size() + stats_.size() + 1; }
  void appendTail(std::string& out, size_t index);

 private:
  struct EventEntry {
    uint64_t id;
    TypeId type;
    // How many of the type's fields belong to the entry rather than to each event.
    size_t fieldCount;
  };
  struct StatEntry {
    std::string_view name;
    StatMark mark;
  };
  struct TypePlan {
    uint64_t metadataId;
    // By field.
    std::vector<uint64_t> statIds;
  };

  const TypePlan& planOf(TypeId id);
  uint64_t statId(StringId name, StatMark mark);
  uint64_t keyId(const ArgTag& tag);
  void appendStat(std::string& out, uint32_t field, uint64_t id, const RawArg& arg,
                  bool byReference);
  std::string encodeEventEntry(const EventEntry& entry);

  const Trace* trace_;
  std::unordered_map<TypeId, TypePlan> plans_;
  std::map<std::vector<uint64_t>, uint64_t> eventIds_;
  std::unordered_map<uint64_t, uint64_t> statIds_;
  std::vector<EventEntry> events_;
  // An entry's id is its index plus one.
  std::vector<StatEntry> stats_;
  std::string planeStats_;
  // Reused, to spare two allocations per event.
  std::string event_;
  std::string stat_;
};

}  // namespace tracelane
