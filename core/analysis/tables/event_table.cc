#include "core/analysis/tables/catalog.h"
#include "core/base/json_writer.h"
#include "core/query/neighbours.h"

namespace tracelane {
namespace {

std::vector<EventId> findEvents(HostSet& hostSet, const TableRequest& request) {
  const Trace& trace = hostSet.trace();
  std::vector<EventId> ids;
  for (const HostId host : hostSet.hosts()) {
    // So that no cell has to wait for it.
    hostSet.model().membership(host);
  }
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

const Track& trackOf(const Trace& trace, EventId id) {
  return trace.tracks()[trace.locate(id).track];
}

std::string_view stepNameOf(RunModel& model, EventId id) {
  const Step* step = model.stepOf(trackOf(model.trace(), id), model.trace().event(id));
  return step != nullptr ? step->name : std::string_view();
}

std::string argumentsOf(const Trace& trace, EventId id) {
  const Event event = trace.event(id);
  JsonWriter out;
  out.beginObject();
  for (const ArgField& field : trace.types[event.type].fields) {
    if (field.tag.place != ArgPlace::kArgs) continue;
    trace.arg(event, &field)
        .writeJson(out.key(trace.strings[field.tag.key]), ArgValue::Numbers::kExact);
  }
  return out.endObject().take();
}

}  // namespace

Table eventsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  RunModel* model = &request.hostSet.model();
  TableBuilder<EventId> table(
      request.rows([&](HostSet& hostSet) { return findEvents(hostSet, request); }));
  table.add("id", "Id", Unit::kEvent, std::identity());
  table.text("name", "Name", [trace](auto& row) { return trace->name(trace->event(row)); });
  table
      .text("host", "Host",
            [trace](auto& row) { return trace->hosts[trackOf(*trace, row).host].name; })
      .detail();
  table.text("track", "Track",
             [trace](auto& row) { return std::string_view(trackOf(*trace, row).name); });
  table
      .text("category", "Category",
            [trace](auto& row) {
              return trace->strings[trace->types[trace->event(row).type].category];
            })
      .detail();
  table.time("start_ms", "Start", [trace](auto& row) { return trace->event(row).start; });
  table.time("duration_ms", "Duration", [trace](auto& row) { return trace->event(row).duration; });
  table.time("self_ms", "Self time", [trace](auto& row) { return selfTimeOf(*trace, row); });
  table.add("parent", "Parent", Unit::kEvent, [trace](auto& row) { return parentOf(*trace, row); })
      .detail();
  table.text("step", "Step", [model](auto& row) { return stepNameOf(*model, row); });
  table.text("args", "Arguments", [trace](auto& row) { return argumentsOf(*trace, row); }).detail();
  return table.finish();
}

}  // namespace tracelane
