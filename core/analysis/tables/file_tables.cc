// What the files hold besides events.

#include <algorithm>

#include "core/analysis/tables/catalog.h"
#include "core/store/kind_names.h"

namespace tracelane {
namespace {

std::vector<const Track*> ownTracks(HostSet& hostSet) {
  std::vector<const Track*> tracks;
  for (const HostId host : hostSet.hosts()) {
    for (const TrackId id : hostSet.roles().host(host).tracks)
      tracks.push_back(&hostSet.trace().tracks()[id]);
  }
  return tracks;
}

std::string_view nameOfUse(TrackUse use) {
  switch (use) {
    case TrackUse::kNone:
      return "other";
    case TrackUse::kThread:
      return "thread";
    case TrackUse::kStream:
      return "stream";
    case TrackUse::kSteps:
      return "steps";
    case TrackUse::kModules:
      return "programs";
  }
  return {};
}

// The samples stay in the store. A row is found by the first row of its series.
struct SeriesRows {
  size_t firstRow;
  const Track* track;
  const CounterSeries* series;
};

struct CounterRow {
  const Track& track;
  const CounterSeries& series;
  CounterSeries::Sample sample;
};

CounterRow counterRow(const std::vector<SeriesRows>& all, size_t row) {
  const SeriesRows& found = std::partition_point(
      all.begin(), all.end(), [&](const SeriesRows& each) { return each.firstRow <= row; })[-1];
  return {*found.track, *found.series, found.series->samples()[row - found.firstRow]};
}

}  // namespace

Table hostsTable(const TableRequest& request) {
  const Roles* roles = &request.hostSet.roles();
  const Host* hosts = request.hostSet.trace().hosts.data();
  TableBuilder<HostId> table(request.rows(&HostSet::hosts));
  table.add("id", "Id", Unit::kId, std::identity());
  table.text("name", "Name", [hosts](auto id) { return std::string_view(hosts[id].name); });
  table.add("rank", "Rank", Unit::kId, [hosts](auto id) { return hosts[id].rank; });
  table.count("world_size", "World size", [hosts](auto id) { return hosts[id].worldSize; });
  table.count("devices", "Devices", [roles](auto id) { return roles->host(id).devices.size(); });
  table.count("events", "Events", [hosts](auto id) { return hosts[id].eventCount; });
  table.time("start_ms", "Start", [hosts](auto id) { return hosts[id].clock.offset; });
  table.time("duration_ms", "Duration", [hosts](auto id) { return hosts[id].duration; });
  table.text("clock", "Aligned by", [hosts](auto id) { return nameOf(hosts[id].clock.method); })
      .detail();
  table.text("format", "Format", [hosts](auto id) { return hosts[id].format; }).detail();
  table.text("file", "File", [hosts](auto id) { return std::string_view(hosts[id].file); });
  return table.finish();
}

Table tracksTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  const Roles* roles = &request.hostSet.roles();
  TableBuilder<const Track*> table(request.rows(ownTracks));
  table.add("id", "Id", Unit::kId, &Track::id);
  table.text("host", "Host",
             [trace](auto* row) { return std::string_view(trace->hosts[row->host].name); });
  table.text("process", "Process",
             [trace](auto* row) { return std::string_view(trace->processes[row->process].name); });
  table.text("name", "Name", [](auto* row) { return std::string_view(row->name); });
  table.text("kind", "Kind", [](auto* row) { return nameOf(row->kind); });
  table.text("role", "Role", [roles](auto* row) { return nameOfUse((*roles)[*row].use); });
  table.text("device", "Device", [roles](auto* row) {
    const DeviceIndex device = (*roles)[*row].device;
    return device == kNoDevice ? std::string_view() : roles->host(row->host).devices[device].name;
  });
  table.count("events", "Events", &Track::eventCount);
  return table.finish();
}

std::string_view missingCounters(HostSet& hostSet) {
  for (const Track* track : ownTracks(hostSet)) {
    if (!track->series.empty()) return {};
  }
  return "The profile has no counters.";
}

Table countersTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  const auto all = std::make_shared<std::vector<SeriesRows>>();
  Table table{.rows = all};
  for (const Track* track : request.rows(ownTracks)) {
    for (const CounterSeries& series : track->series) {
      all->push_back({table.rowCount, track, &series});
      table.rowCount += series.samples().size();
    }
  }
  const auto add = [&](std::string_view id, std::string_view label, Unit unit, auto value) {
    table.columns.push_back({id, label, unit, [all = all.get(), value](size_t row) {
                               return Cell(value(counterRow(*all, row)));
                             }});
  };
  add("host", "Host", Unit::kText,
      [trace](auto row) { return std::string_view(trace->hosts[row.track.host].name); });
  add("track", "Counter", Unit::kText, [](auto row) { return std::string_view(row.track.name); });
  add("track_id", "Track's id", Unit::kId, [](auto row) { return row.track.id; });
  table.columns.back().detail();
  add("name", "Series", Unit::kText,
      [trace](auto row) { return trace->strings[row.series.name()]; });
  add("time_ms", "Time", Unit::kMs,
      [](auto row) { return toMillis(row.sample.time + row.track.shift); });
  add("value", "Value", Unit::kNumber, [](auto row) { return row.sample.value; });
  add("event", "Event", Unit::kEvent,
      [](auto row) { return row.track.firstIdOfRow[0] + row.sample.eventIndex; });
  table.columns.back().detail();
  return table;
}

}  // namespace tracelane
