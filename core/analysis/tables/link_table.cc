#include <utility>

#include "core/analysis/tables/catalog.h"

namespace tracelane {
namespace {

struct LinkRow {
  std::string_view kind;
  EventId source;
  EventId target;
};

// Each link is found from its target, since one source may have very many.
struct LinkSearch {
  void run(HostSet& hostSet, bool mayPause) {
    const Trace& trace = hostSet.trace();
    for (; host < hostSet.hosts().size(); ++host, track = 0) {
      const std::vector<TrackId>& tracks = hostSet.roles().host(hostSet.hosts()[host]).tracks;
      for (; track < tracks.size(); ++track, doneEvents = 0) {
        const Track& each = trace.tracks()[tracks[track]];
        if (each.kind == TrackKind::kFlow || each.kind == TrackKind::kCounter) continue;
        while (doneEvents < each.eventCount) {
          addLinksInto(hostSet.model(), each.firstIdOfRow[0] + doneEvents);
          if (++doneEvents % kEventsBetweenPauses == 0 && mayPause) pauseIfDue();
        }
      }
    }
  }

  void addLinksInto(RunModel& model, EventId id) {
    for (const Flow& flow : model.flowsOf(id, FlowLookup::kOnePerEnd)) {
      if (!flow.outgoing) rows.push_back({flow.kind, flow.other, id});
    }
  }

  static constexpr uint32_t kEventsBetweenPauses = 1024;

  size_t host = 0;
  size_t track = 0;
  uint32_t doneEvents = 0;
  std::vector<LinkRow> rows;
};

}  // namespace

Table linksTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<LinkRow> table(request.rows([&](HostSet& hostSet) {
    const auto search = resumeOrStart<LinkSearch>(request.checkpoint);
    search->run(hostSet, request.checkpoint != nullptr);
    return std::move(search->rows);
  }));
  table.text("kind", "Kind", &LinkRow::kind);
  table.add("source", "Source", Unit::kEvent, &LinkRow::source);
  table.text("source_name", "From",
             [trace](auto& row) { return trace->name(trace->event(row.source)); });
  table.add("target", "Target", Unit::kEvent, &LinkRow::target);
  table.text("target_name", "To",
             [trace](auto& row) { return trace->name(trace->event(row.target)); });
  table.time("delay_ms", "From start to start", [trace](auto& row) {
    return trace->event(row.target).start - trace->event(row.source).start;
  });
  return table.finish();
}

}  // namespace tracelane
