#include "core/analysis/tables/catalog.h"

namespace tracelane {

Table stepsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<MeasuredStep> table(request.rows([&](HostSet& hostSet) {
    std::vector<MeasuredStep> steps;
    for (const HostId host : hostSet.hosts()) {
      for (const MeasuredStep& ref : hostSet.model().measuredSteps(host)) {
        if (request.wants(ref.step)) steps.push_back(ref);
      }
    }
    return steps;
  }));
  table.text("name", "Step", [](auto& row) { return row.step->name; });
  table.text("host", "Host", [trace](auto& row) { return trace->hosts[row.step->host].name; });
  table.add("number", "Number", Unit::kId, [](auto& row) { return row.step->number; }).detail();
  table.time("start_ms", "Start", [](auto& row) { return row.step->window.start; }).detail();
  table.time("duration_ms", "Duration", &MeasuredStep::duration);
  table.time("compute_ms", "Compute", [](auto& row) { return row.split->parts[part::kCompute]; });
  table.time("communication_ms", "Communication",
             [](auto& row) { return row.split->parts[part::kCommunication]; });
  table.time("input_ms", "Input", [](auto& row) { return row.split->parts[part::kInput]; });
  table.time("launch_ms", "Launch", [](auto& row) { return row.split->parts[part::kLaunch]; });
  table.time("compilation_ms", "Compilation",
             [](auto& row) { return row.split->parts[part::kCompilation]; });
  table.time("idle_ms", "Idle", [](auto& row) { return row.split->parts[part::kIdle]; });
  table.event([](auto& row) { return row.step->event; });
  return table.finish();
}

}  // namespace tracelane
