#pragma once

#include "core/store/cursors.h"

namespace tracelane {

// What may be kept of an event after the scan that found it. `Trace::event` gives its arguments.
// Its start does not follow a move of its host.
struct EventRef {
  EventRef() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): an event serves wherever a reference to it does.
  EventRef(const Event& event)
      : start(event.start), duration(event.duration), type(event.type), id(event.id) {}

  [[nodiscard]] Picos end() const { return start + duration; }
  [[nodiscard]] TimeRange span() const { return {start, end()}; }
  // As `Event::contains`.
  [[nodiscard]] bool contains(const EventRef& later) const {
    return Event{later.start, later.duration}.liesBefore(end());
  }

  Picos start = 0;
  Picos duration = 0;
  TypeId type = 0;
  EventId id = kNoEvent;
};

// The raw value of one of the event's arguments: equal for equal values.
inline uint64_t argBits(const Event& event, const ArgField& field) {
  return field.isConstant() ? field.highBits : field.bits(event.payload());
}

}  // namespace tracelane
