#pragma once

#include <string_view>
#include <vector>

#include "core/derive/key_table.h"
#include "core/derive/roles.h"

namespace tracelane {

// An arrow into or out of an event.
struct Flow {
  // "launch", "producer", "backward", or the category of a JSON flow.
  std::string_view kind;
  bool outgoing;
  EventId other;
};

// Both ends of every link of one host.
class Flows {
 public:
  Flows(const Trace& trace, const Roles& roles, HostId host);

  [[nodiscard]] std::vector<Flow> of(EventId id) const;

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
  [[nodiscard]] std::vector<EventId> otherEnds(const Event& event, const End& end) const;

  const Trace* trace_;
  const Roles* roles_;
  // Old PyTorch traces tie backward to forward by a sequence number alone.
  bool bySequence_;
  KeyTable sources_;
  KeyTable targets_;
  // The JSON flow events that each slice is bound to.
  KeyTable arrows_;
};

}  // namespace tracelane
