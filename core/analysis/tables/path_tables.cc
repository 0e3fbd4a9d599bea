#include <map>

#include "core/analysis/path/graph_builder.h"
#include "core/analysis/path/replay.h"
#include "core/analysis/tables/catalog.h"
#include "core/base/ordering.h"
#include "core/model/owners/owners.h"

namespace tracelane {
namespace {

// By each step's marker. Their times are from the step's start, so a move of the hosts keeps them.
struct KeptPaths {
  std::map<EventId, StepPath> ofSteps;
};

struct StepAndPath {
  std::string name;
  Picos start;
  const StepPath* path;
};

std::vector<StepAndPath> findPaths(const TableRequest& request) {
  HostSet& hostSet = request.hostSet;
  hostSet.owners();
  std::vector<StepAndPath> paths;
  for (const JobStep& step : jobSteps(hostSet)) {
    const Step& main = step.main();
    if (!request.wants(&main) ||
        (!request.kind.empty() && hostSet.trace().strings[main.kind] != request.kind))
      continue;
    std::map<EventId, StepPath>& kept = hostSet.kept<KeptPaths>().ofSteps;
    if (!kept.contains(main.event)) {
      const StepGraph graph = buildStepGraph(hostSet, step);
      kept[main.event] = replayOnce(graph, recordedTimes(graph));
      pauseIfDue();
    }
    paths.push_back({main.name, main.window.start, &kept[main.event]});
  }
  return paths;
}

struct PathRow : PathStretch {
  uint32_t step;
};

// What the rows of one table read.
struct PathSources {
  [[nodiscard]] std::string_view nameOf(EventId id) const {
    return id == kNoEvent ? "" : trace->name(trace->event(id));
  }
  [[nodiscard]] Owner ownerOf(EventId id) const {
    return id == kNoEvent ? Owner() : owners->of(id);
  }
  [[nodiscard]] const Track* trackOf(EventId id) const {
    return id == kNoEvent ? nullptr : &trace->tracks()[trace->locate(id).track];
  }

  const Trace* trace;
  const Owners* owners;
  std::vector<StepAndPath> paths;
};

std::shared_ptr<const PathSources> sourcesOf(const TableRequest& request) {
  if (request.columnsOnly) return std::make_shared<PathSources>();
  return std::make_shared<PathSources>(
      PathSources{&request.hostSet.trace(), &request.hostSet.owners(), findPaths(request)});
}

struct PathShare {
  std::string_view name;
  std::string_view part;
  PicoSum time = 0;
  Picos longest = 0;
  EventId event = kNoEvent;
};

// `forEachName(stretch, add)` calls `add(name, part)` for each row that a stretch counts in.
template <class ForEachName>
TableBuilder<PathShare> sumPaths(const PathSources& sources, std::string_view id,
                                 std::string_view label, ForEachName forEachName) {
  KeyTable index;
  std::vector<PathShare> rows;
  PicoSum all = 0;
  for (const StepAndPath& step : sources.paths) {
    all += static_cast<PicoSum>(step.path->duration);
    for (const PathStretch& stretch : step.path->stretches) {
      forEachName(stretch, [&](std::string_view name, std::string_view part) {
        PathShare& row = itemFor(mixHash(hashBytes(name), hashBytes(part)), index, rows);
        const bool isLongest = stretch.duration > row.longest;
        row = {name, part, row.time + static_cast<PicoSum>(stretch.duration),
               isLongest ? stretch.duration : row.longest, isLongest ? stretch.event : row.event};
      });
    }
  }
  sortBy(rows, [](const PathShare& row) { return -row.time; });
  const auto steps = static_cast<double>(sources.paths.size());
  TableBuilder<PathShare> table(std::move(rows));
  table.text(id, label, &PathShare::name);
  table.time("path_ms", "On the path, per step", [steps](auto& row) { return row.time / steps; });
  table.percent("path_percent", "Share of the path",
                [all](auto& row) { return 100 * row.time / all; });
  return table;
}

}  // namespace

Table criticalPathTable(const TableRequest& request) {
  const auto from = sourcesOf(request);
  std::vector<PathRow> rows;
  for (uint32_t step = 0; step < from->paths.size(); ++step) {
    for (const PathStretch& stretch : from->paths[step].path->stretches)
      rows.push_back({stretch, step});
  }
  TableBuilder<PathRow> table(std::move(rows));
  table.text("step", "Step",
             [from](auto& row) { return std::string_view(from->paths[row.step].name); });
  table.time("start_ms", "Start",
             [from](auto& row) { return from->paths[row.step].start + row.start; });
  table.time("path_ms", "On the path", &PathRow::duration);
  table.text("reason", "Reason", [](auto& row) { return row.description().name; });
  table.text("part", "Part", [](auto& row) { return part::kNames[row.description().part]; })
      .detail();
  table.text("name", "Event's name", [from](auto& row) { return from->nameOf(row.event); });
  table.text("op", "Op", [from](auto& row) { return from->ownerOf(row.event).op; });
  table.text("module", "Module", [from](auto& row) { return from->ownerOf(row.event).module; })
      .detail();
  table.text("host", "Host", [from](auto& row) {
    return row.event == kNoEvent ? "" : from->trace->hosts[from->trackOf(row.event)->host].name;
  });
  table.text("track", "Track", [from](auto& row) {
    return row.event == kNoEvent ? "" : from->trackOf(row.event)->name;
  });
  table.event(&PathRow::event);
  return table.finish();
}

Table criticalOpsTable(const TableRequest& request) {
  const auto from = sourcesOf(request);
  auto table = sumPaths(*from, "op", "Op", [&](const PathStretch& stretch, auto add) {
    const bool isOwn = stretch.tie == Tie::kOwnTime && stretch.reason != reason::kUnrecorded;
    std::string_view name = isOwn ? from->ownerOf(stretch.event).op : "";
    if (isOwn && name.empty()) name = from->nameOf(stretch.event);
    add(name, stretch.description().name);
  });
  table.text("reason", "Reason", &PathShare::part);
  table.event(&PathShare::event);
  table.note("Time outside the ops stands under its own event's name, or under none.");
  return table.finish();
}

Table criticalModulesTable(const TableRequest& request) {
  const auto from = sourcesOf(request);
  auto table = sumPaths(*from, "module", "Module", [&](const PathStretch& stretch, auto add) {
    std::string_view path = from->ownerOf(stretch.event).module;
    add(path, "");
    for (size_t slash; (slash = path.rfind('/')) != std::string_view::npos && slash > 0;)
      add(path = path.substr(0, slash), "");
  });
  table.event(&PathShare::event);
  table.note(
      "A module's time includes that of the modules inside it. The row without a name is in none.");
  return table.finish();
}

}  // namespace tracelane
