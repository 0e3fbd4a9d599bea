#include "core/analysis/findings/call_site.h"
#include "core/analysis/findings/finding_context.h"
#include "core/analysis/findings/finding_query.h"

namespace tracelane {
namespace {

struct Breaks {
  size_t count = 0;
  std::optional<EventRef> first;
  TimeRange range;
  // As literals, for the query.
  std::vector<std::string> tracks;
  std::vector<std::string> labels;
};

// After a break, the compiled function calls the compiled rest of itself. Regions that merely
// follow each other may be functions that were compiled apart.
Breaks findBreaks(FindingContext& context, const Subject& subject) {
  const TimeRange range = subject.kind != nullptr ? subject.kind->example->span : subject.range;
  Breaks breaks{.range = range};
  KeyTable labels;
  for (const TrackId id : context.roles.host(subject.host).tracks) {
    const Track& track = context.trace.tracks()[id];
    if ((context.roles[track].traits & trait::kCompiledRegion) == 0) continue;
    breaks.tracks.push_back(std::to_string(id));
    Picos insideUntil = -kForever;
    for (TrackCursor cursor(context.trace.types, track, range); cursor.next();) {
      const Event& event = cursor.event();
      if (!context.roles[event].has(trait::kCompiledRegion)) continue;
      const StringId label = context.roles[event].label;
      if (labels.indexOf(label) == breaks.labels.size())
        breaks.labels.push_back(sqlText(context.trace.strings[label]));
      if (event.start < insideUntil && breaks.count++ == 0) breaks.first = event;
      insideUntil = std::max(insideUntil, event.end());
    }
  }
  return breaks;
}

}  // namespace

void findGraphBreaks(FindingContext& context) {
  if (context.subjects.empty()) return;
  const Subject& subject = context.subjects[0];
  const Breaks breaks = findBreaks(context, subject);
  if (breaks.count == 0) return;
  Finding& finding = context.add("graph-break", subject);
  finding.weight = Finding::Weight::kFact;
  finding.summary = sentence("{} has {}: compiled code returns to Python, and goes on in {}.",
                             {subject.phrase, countText(breaks.count, "graph break"),
                              quotedName(context.trace.name(*breaks.first))});
  finding.figures = {Figure::count("Graph breaks", breaks.count, "count(*)")};
  finding.from = sentence(
      "(SELECT start_ms, max(end_ms) OVER (PARTITION BY track_id ORDER BY start_ms, id\n"
      "    ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS compiled_until_ms\n"
      "  FROM events WHERE track_id {} AND end_ms >= {} AND start_ms <= {}\n    AND label {})\n"
      "WHERE start_ms < compiled_until_ms",
      {sqlOneOf(breaks.tracks), sqlMillis(breaks.range.start), sqlMillis(breaks.range.end),
       sqlOneOf(breaks.labels)});
  finding.events = {breaks.first->id};
  if (const std::optional<EventRef> frame = callSiteOf(context.model, breaks.first->id).userFrame) {
    finding.evidence.push_back(
        sentence("The first is in {}.", {quotedName(context.trace.name(*frame))}));
    finding.events.push_back(frame->id);
  }
  finding.advice =
      "Nothing is fused across a break. TORCH_LOGS=graph_breaks prints the line and the reason of "
      "each.";
}

}  // namespace tracelane
