#include "tests/core/support/inspect.h"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <tuple>

namespace tracelane {
namespace {

PlainEvent toPlain(const Trace& trace, const Track& track, const Event& event) {
  PlainEvent plain{std::string(trace.name(event)), event.start, event.duration, {}, track.name};
  for (const ArgField& field : trace.types[event.type].fields) {
    plain.args[std::string(trace.strings[field.tag.key])] = trace.arg(event, &field).toString();
  }
  return plain;
}

}  // namespace

bool PlainEvent::operator<(const PlainEvent& other) const {
  return std::tie(start, duration, name, track, args) <
         std::tie(other.start, other.duration, other.name, other.track, other.args);
}

std::ostream& operator<<(std::ostream& out, const PlainEvent& event) {
  out << event.name << " at " << event.start << " for " << event.duration << " on " << event.track;
  for (const auto& [key, value] : event.args) out << ", " << key << "=" << value;
  return out;
}

std::vector<PlainEvent> plainEvents(const Trace& trace) {
  std::vector<PlainEvent> events;
  for (const Track& track : trace.tracks()) {
    forEachEvent(trace.types, track, {},
                 [&](const Event& event) { events.push_back(toPlain(trace, track, event)); });
  }
  std::sort(events.begin(), events.end());
  return events;
}

PlainEvent eventNamed(const Trace& trace, std::string_view name) {
  std::vector<PlainEvent> events = plainEvents(trace);
  std::erase_if(events, [&](const PlainEvent& event) { return event.name != name; });
  if (events.size() == 1) return events[0];
  throw std::runtime_error("Expected one " + std::string(name) + " in:\n" + describe(trace));
}

std::string describe(const Trace& trace) {
  std::ostringstream out;
  for (const Host& host : trace.hosts) out << host.name << ": " << host.eventCount << '\n';
  for (const Track& track : trace.tracks()) {
    out << trace.processes[track.process].name << ", " << static_cast<int>(track.kind) << '\n';
    for (TrackCursor cursor(trace.types, track); cursor.next();) {
      out << cursor.row() << ' ' << toPlain(trace, track, cursor.event()) << '\n';
    }
  }
  for (const Note& note : trace.notes.all()) out << note.message() << '\n';
  return out.str();
}

std::vector<std::string> noteCodes(const Trace& trace) {
  std::vector<std::string> codes;
  for (const Note& note : trace.notes.all()) codes.emplace_back(note.type->code);
  return codes;
}

bool hasRepairs(const Trace& trace) {
  return std::any_of(trace.notes.all().begin(), trace.notes.all().end(),
                     [](const Note& note) { return note.type->kind == NoteKind::kRepair; });
}

Error errorOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  return {"none", ""};
}

}  // namespace tracelane
