#pragma once

// Turns a trace into plain values that tests can compare and print.

#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/store/trace.h"

namespace tracelane {

struct PlainEvent {
  std::string name;
  Picos start = 0;
  Picos duration = 0;
  std::map<std::string, std::string> args;
  std::string track;

  bool operator==(const PlainEvent&) const = default;
  bool operator<(const PlainEvent& other) const;
};
std::ostream& operator<<(std::ostream& out, const PlainEvent& event);

// Sorted by start, then by everything else.
std::vector<PlainEvent> plainEvents(const Trace& trace);
// Throws unless exactly one event has the name.
PlainEvent eventNamed(const Trace& trace, std::string_view name);
// Every host, track, row, event and note.
std::string describe(const Trace& trace);
std::vector<std::string> noteCodes(const Trace& trace);
bool hasRepairs(const Trace& trace);
// An error with the code "none" if the work succeeds.
Error errorOf(const std::function<void()>& work);

}  // namespace tracelane
