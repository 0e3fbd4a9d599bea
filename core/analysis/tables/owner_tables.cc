#include "core/analysis/summaries/owner_totals.h"
#include "core/analysis/summaries/utilisation.h"
#include "core/analysis/tables/catalog.h"

namespace tracelane {
namespace {

StepChoice stepsOf(const TableRequest& request) {
  if (!request.kind.empty()) return StepChoice::ofKind(request.hostSet, request.kind);
  return request.step.empty() ? StepChoice() : StepChoice::named(request.hostSet, request.step);
}

template <class Row>
std::vector<Row> rowsOf(const TableRequest& request,
                        std::vector<Row> (*find)(HostSet&, const StepChoice&)) {
  return request.rows([&](HostSet& hostSet) {
    // It may pause, so it comes first.
    hostSet.owners();
    return find(hostSet, stepsOf(request));
  });
}

std::optional<PathIndex> unlessRoot(PathIndex index) {
  return index == kNoPath ? std::nullopt : std::optional(index);
}

void addSums(TableBuilder<OwnerRow>& table, const TableRequest& request) {
  // Without a device these are unknown, and not zero.
  const double onDevice = request.hostSet.hasStreams() ? 1 : kUnknown;
  const auto ofDevice = [onDevice](double OwnerSums::*figure) {
    return [=](const OwnerRow& row) { return onDevice * row.*figure; };
  };
  table.time("device_ms", "Device time", ofDevice(&OwnerRow::device));
  table.time("self_device_ms", "Self device time", ofDevice(&OwnerRow::selfDevice));
  table.time("backward_device_ms", "Backward device time", ofDevice(&OwnerRow::backwardDevice))
      .detail();
  table.time("host_ms", "Host time", &OwnerRow::host);
  table.time("self_host_ms", "Self host time", &OwnerRow::selfHost).isDetail =
      request.hostSet.hasStreams();
  table.time("backward_host_ms", "Backward host time", &OwnerRow::backwardHost).detail();
  table.percent("share_percent", "Share", [](auto& row) { return 100 * row.share; });
  table.count("calls", "Calls", &OwnerRow::calls);
  table.count("kernels", "Kernels and copies", ofDevice(&OwnerRow::kernels)).detail();
  table.event(&OwnerRow::event);
}

void addPlace(TableBuilder<OwnerRow>& table) {
  table.add("id", "Id", Unit::kId, &OwnerRow::id).detail();
  table.add("parent", "Parent", Unit::kId, [](auto& row) { return unlessRoot(row.parent); })
      .detail();
  table.count("depth", "Depth", &OwnerRow::depth).detail();
}

void addType(TableBuilder<OwnerRow>& table) {
  const auto typeOf = [](const OwnerRow& row) {
    if (row.id == kNoPath) return "";
    return row.isModule ? "module" : "scope";
  };
  table.text("type", "Type", typeOf).detail();
}

void noteLackOfModules(TableBuilder<OwnerRow>& table, const TableRequest& request) {
  const HostSet& hostSet = request.hostSet;
  if (hostSet.threadsHave(trait::kTorchOp) && !hostSet.threadsHave(trait::kPythonFrame))
    table.note("PyTorch records its modules only with with_stack=True.");
}

}  // namespace

Table modulesTable(const TableRequest& request) {
  std::vector<OwnerRow> rows = rowsOf(request, findModules);
  sortByCost(rows);
  TableBuilder<OwnerRow> table(std::move(rows));
  table.text("name", "Module", &OwnerRow::name);
  addSums(table, request);
  table.text("module", "Path", &OwnerRow::path);
  addType(table);
  addPlace(table);
  table.add("folded", "Row of the module tree", Unit::kId, &OwnerRow::folded).detail();
  noteLackOfModules(table, request);
  return table.finish();
}

Table moduleTreeTable(const TableRequest& request) {
  TableBuilder<OwnerRow> table(rowsOf(request, findFoldedModules));
  table.text("name", "Module", &OwnerRow::name);
  table.count("instances", "Instances", &OwnerRow::instances);
  addSums(table, request);
  table.text("module", "Path", &OwnerRow::path).detail();
  addType(table);
  addPlace(table);
  noteLackOfModules(table, request);
  return table.finish();
}

Table sourceLinesTable(const TableRequest& request) {
  TableBuilder<OwnerRow> table(rowsOf(request, findSourceLines));
  table.text("source", "Source", &OwnerRow::name);
  addSums(table, request);
  return table.finish();
}

Table sourceTreeTable(const TableRequest& request) {
  TableBuilder<OwnerRow> table(rowsOf(request, findCallPaths));
  table.text("source", "Source", &OwnerRow::name);
  addSums(table, request);
  addPlace(table);
  return table.finish();
}

Table kernelFamiliesTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<FamilyTotal> table(rowsOf(request, findFamilies));
  table.text("family", "Family", [](auto& row) { return familyName(row.family); });
  table.time("device_ms", "Device time", &FamilyTotal::time);
  table.percent("share_percent", "Share", [](auto& row) { return 100 * row.share; });
  table.count("calls", "Kernels and copies", &FamilyTotal::count);
  table.percent("tensor_core_percent", "On tensor cores",
                [](auto& row) { return 100 * row.tensorCoreTime / row.time; });
  table.text("longest", "Longest",
             [trace](auto& row) { return trace->strings[row.longest->name]; });
  table.event([](auto& row) { return row.longest->id; });
  return table.finish();
}

Table utilisationTable(const TableRequest& request) {
  const std::vector<Utilisation> rows =
      request.rows([&](HostSet& hostSet) { return findUtilisation(hostSet, request.step); });
  const double onGpu = request.hostSet.streamsHave(trait::kKernel) ? 1 : kUnknown;
  TableBuilder<Utilisation> table(rows);
  table.text("kind", "Kind of step", &Utilisation::name);
  table.count("steps", "Steps", &Utilisation::steps);
  table.time("period_ms", "Step to step", &Utilisation::duration);
  table.time("device_ms", "Device time", &Utilisation::busy).detail();
  table.add("flops", "FLOPs per device", Unit::kFlops, &Utilisation::flops);
  table.add("flops_per_s", "FLOP rate", Unit::kFlopsPerSecond, &Utilisation::flopsPerSecond);
  table.percent("mfu_percent", "Of the peak (MFU)", &Utilisation::mfuPercent);
  table.percent("uncosted_percent", "Time with no cost model",
                [](auto& row) { return 100 * row.uncosted / row.busy; });
  table.percent("uncosted_products_percent", "Time in products with none",
                [](auto& row) { return 100 * row.uncostedProducts / row.busy; });
  table.percent("tensor_core_percent", "Time on tensor cores",
                [onGpu](auto& row) { return onGpu * 100 * row.onTensorCores / row.busy; });
  if (rows.empty()) return table.finish();
  const Utilisation& main = rows[0];
  if (main.flops > 0 && std::isnan(main.timeAtPeak)) {
    table.note(
        "This device's peak rates are not known. Give them with --peaks-of or --peak-tflops, or "
        "with setHardware().");
  }
  if (main.isLowerBound()) {
    table.note(main.flops > 0
                   ? "Some products have no count of FLOPs, so the real figures are higher."
                   : "No product has the shapes or the program to count its FLOPs from.");
  }
  return table.finish();
}

}  // namespace tracelane
