#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/base/key_table.h"
#include "core/model/roles.h"

namespace tracelane {

// An arrow into or out of an event.
struct Flow {
  // "launch", "producer", "backward", or the category of a JSON flow.
  std::string_view kind;
  bool outgoing;
  EventId other;
};

enum class FlowLookup : uint8_t {
  // All of an event's flows, by a search of the events near it. For a few events.
  kAll,
  // One flow for each of its ends, from an index that the first call builds. For many events.
  kOnePerEnd,
};

// Both ends of every link of one host.
class Flows {
 public:
  Flows(const Trace& trace, const Roles& roles, HostId host);

  std::vector<Flow> of(EventId id, FlowLookup lookup);

 private:
  struct End {
    uint64_t key;
    std::string_view kind;
    bool outgoing;
    // The key may be used again, so only the nearest other end is meant.
    bool chained = false;
  };

  void appendOwnEnds(const Track& track, const Event& event, std::vector<End>& ends) const;
  void appendArrowEnds(const Event& arrow, std::vector<End>& ends) const;
  void bindArrows(const Track& arrows);
  void index(EventId id, std::vector<End>& ends);
  [[nodiscard]] bool hasOtherEnd(const Track& track, const Event& other, const End& end,
                                 std::vector<End>& scratch) const;
  [[nodiscard]] std::vector<EventId> searchOtherEnds(const Event& event, const End& end) const;
  const std::vector<uint64_t>& ownEnds();
  std::vector<EventId> lookUpOtherEnds(const Event& event, const End& end);
  std::vector<EventId> otherEnds(const Event& event, const End& end, FlowLookup lookup);

  const Trace* trace_;
  const Roles* roles_;
  HostId host_;
  // Old PyTorch traces tie backward to forward by a sequence number alone.
  bool bySequence_ = true;
  KeyTable sources_;
  KeyTable targets_;
  // The JSON flow events that each slice is bound to.
  KeyTable arrows_;
  // Sorted. Each has a digest of an end in its high half, and the end's event in its low half.
  std::optional<std::vector<uint64_t>> ownEnds_;
};

}  // namespace tracelane
