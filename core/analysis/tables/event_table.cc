#include "core/analysis/tables/event_table.h"

#include <algorithm>
#include <array>

#include "core/analysis/tables/catalog.h"
#include "core/base/json_writer.h"
#include "core/model/owners/owners.h"
#include "core/query/neighbours.h"
#include "core/store/duration_within.h"

namespace tracelane {
namespace {

using EventRow = const TrackEvent&;

void findRoles(RunModel& model, HostId) { model.roles(); }
void findSteps(RunModel& model, HostId host) { model.membership(host); }

void findKinds(RunModel& model, HostId host) {
  model.membership(host);
  model.steps(host);
}
void findOwners(RunModel& model, HostId host) { model.owners(host); }

Owner ownerOf(RunModel& model, EventRow row) {
  return model.owners(row.track->host).of(row.event.id);
}

Cell readLaunch(RunModel& model, EventRow row) {
  const EventId launch = ownerOf(model, row).launch;
  return Cell(launch == kNoEvent ? kUnknown : launch);
}

Cell readStepKind(RunModel& model, EventRow row) {
  const Step* step = stepOf(model, row);
  return Cell(model.trace().strings[step != nullptr ? step->kind : kEmptyString]);
}

Cell readStepName(RunModel& model, EventRow row) {
  const Step* step = stepOf(model, row);
  return Cell(step != nullptr ? step->name : std::string_view());
}

Cell readStepNumber(RunModel& model, EventRow row) {
  const Step* step = stepOf(model, row);
  return Cell(step != nullptr ? step->number : std::nullopt);
}

size_t rowOf(EventRow row) {
  const std::vector<EventId>& firstIds = row.track->firstIdOfRow;
  const auto after = std::upper_bound(firstIds.begin(), firstIds.end(), row.event.id);
  return static_cast<size_t>(after - firstIds.begin()) - 1;
}

// A sum by name reads this for every event, so it does not look the event up again.
Cell readSelfTime(RunModel& model, EventRow row) {
  const auto& [track, event] = row;
  if (track->hasOverlaps) return Cell(toMillis(selfTimeOf(model.trace(), event.id)));
  const size_t below = rowOf(row) + 1;
  if (track->kind != TrackKind::kSlices || below == track->rows.size() || event.duration == 0)
    return Cell(toMillis(event.duration));
  static size_t hint = 0;
  const Picos start = event.start - track->shift;
  const Picos taken = durationWithin(track->rows[below], start, start + event.duration, hint);
  return Cell(toMillis(event.duration - taken));
}

Cell readDepth(RunModel& model, EventRow row) {
  const Trace& trace = model.trace();
  if (row.track->kind != TrackKind::kSlices) return Cell(0);
  if (!row.track->hasOverlaps) return Cell(rowOf(row));
  size_t depth = 0;
  for (auto id = parentOf(trace, row.event.id); id; id = parentOf(trace, *id)) ++depth;
  return Cell(depth);
}

Cell readArguments(RunModel& model, EventRow row) {
  const Trace& trace = model.trace();
  const Event event = trace.event(row.event.id);
  const EventType& type = trace.types[event.type];
  JsonWriter out;
  out.beginObject();
  for (const ArgField& field : type.fields) {
    // Readers of JSON disagree on which of two equal keys counts.
    if (type.find(field.tag.key) != &field) continue;
    trace.arg(event, &field)
        .writeJson(out.key(trace.strings[field.tag.key]), ArgValue::Numbers::kExact);
  }
  return Cell(out.endObject().take());
}

constexpr bool kDetail = true;

constexpr auto kEventColumns = std::to_array<EventColumn>({
    {"id", "Id", Unit::kEvent, [](RunModel&, EventRow row) { return Cell(row.event.id); }},
    {"name", "Name", Unit::kText,
     [](RunModel& model, EventRow row) { return Cell(model.trace().name(row.event)); }},
    {"host", "Host", Unit::kText,
     [](RunModel& model, EventRow row) {
       return Cell(std::string_view(model.trace().hosts[row.track->host].name));
     },
     kDetail},
    {"track", "Track", Unit::kText,
     [](RunModel&, EventRow row) { return Cell(std::string_view(row.track->name)); }},
    {"track_id", "Track's id", Unit::kId,
     [](RunModel&, EventRow row) { return Cell(row.track->id); }, kDetail},
    {"category", "Category", Unit::kText,
     [](RunModel& model, EventRow row) {
       return Cell(model.trace().strings[model.trace().types[row.event.type].category]);
     },
     kDetail},
    {"start_ms", "Start", Unit::kMs,
     [](RunModel&, EventRow row) { return Cell(toMillis(row.event.start)); }},
    {"end_ms", "End", Unit::kMs,
     [](RunModel&, EventRow row) { return Cell(toMillis(row.event.end())); }, kDetail},
    {"duration_ms", "Duration", Unit::kMs,
     [](RunModel&, EventRow row) { return Cell(toMillis(row.event.duration)); }},
    {"self_ms", "Self time", Unit::kMs, readSelfTime},
    {"parent", "Parent", Unit::kEvent,
     [](RunModel& model, EventRow row) { return Cell(parentOf(model.trace(), row.event.id)); },
     kDetail},
    {"depth", "Depth", Unit::kId, readDepth, kDetail},
    {"step", "Step", Unit::kText, readStepName, !kDetail, findSteps},
    {"step_number", "Step's number", Unit::kId, readStepNumber, kDetail, findSteps},
    {"step_kind", "Step's kind", Unit::kText, readStepKind, kDetail, findKinds},
    {"launch", "Launch", Unit::kEvent, readLaunch, kDetail, findOwners},
    {"op", "Op", Unit::kText,
     [](RunModel& model, EventRow row) { return Cell(ownerOf(model, row).op); }, kDetail,
     findOwners},
    {"module", "Module", Unit::kText,
     [](RunModel& model, EventRow row) { return Cell(ownerOf(model, row).module); }, kDetail,
     findOwners},
    {"label", "Label", Unit::kText,
     [](RunModel& model,
        EventRow row) { return Cell(model.trace().strings[model.roles()[row.event].label]); },
     kDetail, findRoles},
    {"args", "Arguments", Unit::kText, readArguments, kDetail},
});

std::vector<EventId> findEvents(HostSet& hostSet, const TableRequest& request) {
  const Trace& trace = hostSet.trace();
  for (const HostId host : hostSet.hosts()) {
    // So that no cell has to wait.
    for (const EventColumn& column : kEventColumns) {
      if (column.prepare != nullptr) column.prepare(hostSet.model(), host);
    }
  }
  std::vector<EventId> ids;
  for (const HostId host : hostSet.hosts()) {
    for (const TrackId id : hostSet.roles().host(host).tracks) {
      const Track& track = trace.tracks()[id];
      forEachEvent(trace.types, track, {}, [&](const Event& event) {
        if (request.step.empty() || request.wants(hostSet.model().stepOf(track, event)))
          ids.push_back(event.id);
      });
    }
  }
  return ids;
}

}  // namespace

std::span<const EventColumn> eventColumns() { return kEventColumns; }

const Step* stepOf(RunModel& model, const TrackEvent& row) {
  const EventRef& event = row.event;
  return model.stepOf(*row.track, {event.start, event.duration, event.type, event.id});
}

Table eventsTable(const TableRequest& request) {
  const auto ids = std::make_shared<const std::vector<EventId>>(
      request.rows([&](HostSet& hostSet) { return findEvents(hostSet, request); }));
  Table table{.rowCount = ids->size(), .rows = ids};
  for (const EventColumn& column : kEventColumns) {
    const auto read = [&column, model = &request.hostSet.model(), ids = ids->data()](size_t row) {
      const Trace& trace = model->trace();
      const Track& track = trace.tracks()[trace.locate(ids[row]).track];
      return column.read(*model, {&track, trace.event(ids[row])});
    };
    table.columns.push_back({column.id, column.label, column.unit, read, column.isDetail});
  }
  return table;
}

}  // namespace tracelane
