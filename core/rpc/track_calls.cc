// Lays a caller's spans, such as the rows of a query, on a track of their own.

#include <bit>

#include "core/query/added_tracks.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/rpc/shapes.h"
#include "core/store/track_builder.h"

namespace tracelane::rpc {
namespace {

std::vector<RawArg> readArguments(Trace& trace, const JsonValue& members) {
  std::vector<RawArg> args;
  for (const JsonValue& member : members.items) {
    const StringId key = trace.strings.intern(member.key);
    if (member.kind == JsonValue::Kind::kNumber) {
      args.push_back({{key, ArgKind::kDouble}, std::bit_cast<uint64_t>(*member.number())});
    } else if (!member.text.empty()) {
      args.push_back({{key, ArgKind::kText}, trace.strings.intern(member.text)});
    }
  }
  return args;
}

Picos readTime(const JsonValue& span, std::string_view name, std::optional<Picos> otherwise) {
  const bool isGiven = !otherwise || !span[name].isNull();
  const Picos time = isGiven ? fromMillis(requiredNumber(span, name)) : *otherwise;
  if (time < 0 || time > kMaxSpan)
    throw invalidArgument(std::string(name) + " must be from 0 to about 13 days.");
  return time;
}

void addSpan(Trace& trace, const JsonValue& span, StringId trackName, TrackBuilder& builder,
             TypeEncoder& encoder) {
  const std::optional<EventId> id = optionalIndex(span, "event");
  const Event event = id ? trace.event(*id) : Event();
  const Picos start = readTime(span, "startMs", id ? std::optional(event.start) : std::nullopt);
  const Picos duration = readTime(span, "durationMs", event.duration);
  const std::optional<std::string> given = optionalText(span, "name");
  const StringId name = given ? trace.strings.intern(*given)
                        : id  ? trace.types.name(event.type)
                              : trackName;
  builder.add(start, duration, {.name = name}, readArguments(trace, span["args"]), encoder);
}

void addTrackCall(Session& session, const JsonValue& parameters, Reply& out) {
  Trace& trace = session.trace();
  const std::string& name = requiredText(parameters, "name");
  if (parameters["spans"].items.empty()) throw invalidArgument("A track needs at least one span.");
  if (trace.processes.empty()) throw invalidArgument("The profile has no process to hold a track.");
  // The model must have seen the file's own tracks alone.
  session.run().model.roles();

  TrackBuilder builder(trace.types);
  TypeEncoder encoder(trace.types);
  for (const JsonValue& span : parameters["spans"].items)
    addSpan(trace, span, trace.strings.intern(name), builder, encoder);
  Track track = std::move(builder).finish();
  track.name = name;
  track.key = kAddedTrackKey;
  track.kind = TrackKind::kAsync;
  track.derived = true;
  writeTrack(out, trace, trace.tracks()[trace.addTrack(std::move(track))]);
}

}  // namespace

std::vector<Call> trackCalls() { return {{"addTrack", addTrackCall}}; }

}  // namespace tracelane::rpc
