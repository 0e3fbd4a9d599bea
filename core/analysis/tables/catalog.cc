#include "core/analysis/tables/catalog.h"

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/base/wording.h"

namespace tracelane {

using BuildTable = Table(const TableRequest&);
BuildTable stepsTable, stepKindsTable, deviceStepsTable, collectiveCallsTable, opsTable,
    opTreeTable, opsByShapeTable, kernelTotalsTable, xlaOpsTable, rooflineTable, collectivesTable,
    inputOpsTable, dataPipelinesTable, dataIteratorsTable, memoryPeaksTable, memoryTimelineTable,
    peakBlocksTable, hardwareTable, eventsTable;
BuildTable modulesTable, moduleTreeTable, sourceLinesTable, sourceTreeTable, kernelsTable,
    kernelFamiliesTable, utilisationTable, knownDevicesTable;
BuildTable programsTable, instructionsTable, allocationsTable, memoryOwnersTable;
BuildTable hostsTable, tracksTable, countersTable, linksTable;
std::string_view missingCounters(HostSet& hostSet);
std::string_view missingPeers(HostSet& hostSet);

BuildTable criticalPathTable, criticalOpsTable, criticalModulesTable;
BuildTable wholeProfileTable, stepLabelsTable, latenessTable, idleGapsTable, stepMemoryTable,
    deviceSampleTable;

namespace {

constexpr auto kTables = std::to_array<TableDefinition>({
    {"steps", "Steps", "A step of a host", missingSteps, stepsTable, true},
    {"step_kinds", "Kinds of step", "A kind of step, or one size of a server's iterations",
     missingSteps, stepKindsTable},
    {"device_steps", "Steps by device", "A step on one device", missingSteps, deviceStepsTable,
     true},
    {"module_tree", "Module tree", "A module or a name scope, with its repeats folded",
     missingModules, moduleTreeTable, true, true},
    {"modules", "Modules", "A module or a name scope", missingModules, modulesTable, true, true},
    {"source_tree", "Call tree", "A line of the program's own code, under its caller",
     missingSources, sourceTreeTable, true, true},
    {"source_lines", "Source lines", "A line of the program's own code", missingSources,
     sourceLinesTable, true, true},
    {"critical_path", "Critical path", "A stretch of a step's critical path", missingNothing,
     criticalPathTable, true, true},
    {"critical_ops", "Ops on the critical path", "An op's time on the critical path",
     missingNothing, criticalOpsTable, true, true},
    {"critical_modules", "Modules on the critical path", "A module's time on the critical path",
     missingModules, criticalModulesTable, true, true},
    {"ops", "Ops", "A framework op, on the host or on the device", missingOps, opsTable, true},
    {"op_tree", "Op tree", "An op, or a group of ops", missingOps, opTreeTable, true},
    {"ops_by_shape", "Ops by input shape", "The calls of an op with one set of shapes",
     missingShapes, opsByShapeTable, true},
    {"kernel_totals", "GPU kernels", "The runs of a kernel with one launch shape, from one op",
     missingKernels, kernelTotalsTable, true},
    {"kernels", "Kernel runs", "A kernel's run, with its op, module and line of code",
     missingKernels, kernelsTable, true},
    {"kernel_families", "Kernel families", "The devices' work of one sort, such as attention",
     missingDeviceWork, kernelFamiliesTable, true, true},
    {"xla_ops", "XLA ops", "An instruction of a compiled program", missingXlaOps, xlaOpsTable,
     true},
    {"programs", "Programs", "A compiled XLA program", missingPrograms, programsTable, true},
    {"instructions", "Instructions", "An instruction of a compiled program, whether it ran or not",
     missingPrograms, instructionsTable, true},
    {"utilisation", "Utilisation", "The FLOPs of a kind of step against the device's peak",
     missingOps, utilisationTable, true},
    {"roofline", "Roofline", "An op against its device's peaks", missingCosts, rooflineTable, true},
    {"collectives", "Collectives", "The calls of a collective with one size", missingCollectives,
     collectivesTable, true},
    {"collective_calls", "Collective calls", "One collective on one rank", missingCollectives,
     collectiveCallsTable, true},
    {"input_ops", "Input ops", "An op or a call that prepares input", missingInput, inputOpsTable,
     true},
    {"data_pipelines", "tf.data pipelines", "A tf.data pipeline of a host", missingIterators,
     dataPipelinesTable},
    {"data_iterators", "tf.data iterators", "An iterator's share of one call of a pipeline",
     missingIterators, dataIteratorsTable},
    {"memory_peaks", "Memory peaks", "An allocator's peak", missingMemory, memoryPeaksTable},
    {"memory_owners", "Memory by owner", "What one role, op, module and line hold at the peak",
     missingMemory, memoryOwnersTable, false, false, true},
    {"allocations", "Allocations", "A block of memory, recorded or planned by the compiler",
     missingMemory, allocationsTable, false, false, true},
    {"memory_timeline", "Memory over time", "The fullest moment of a stretch of allocations",
     missingAllocations, memoryTimelineTable},
    {"peak_blocks", "Alive at the peak", "Like blocks that are alive at the peak",
     missingAllocations, peakBlocksTable},
    {"hardware", "Hardware", "The devices' type and peak rates", missingNothing, hardwareTable},
    {"known_devices", "Known devices", "A GPU whose peak rates are built in", missingNothing,
     knownDevicesTable},
    {"whole_profile", "Whole profile", "All recorded time, as the mean of the ranks",
     missingNothing, wholeProfileTable},
    {"step_labels", "Labels by step", "The time of like events in one step", missingSteps,
     stepLabelsTable, true},
    {"step_memory", "Memory by step", "An allocator's level as a step starts", missingAllocations,
     stepMemoryTable, true},
    {"lateness", "Lateness", "A step on one device, against the other devices", missingPeers,
     latenessTable, true},
    {"idle_gaps", "Idle gaps", "One of a device's longest times without work", missingDeviceWork,
     idleGapsTable},
    {"device_sample", "Sampled device work",
     "A kernel or a copy in the typical steps that findings rest on", missingDeviceWork,
     deviceSampleTable},
    {"events", "Events", "An event of the file", missingNothing, eventsTable, true},
    {"hosts", "Hosts", "A process of the job, usually a rank", missingNothing, hostsTable},
    {"tracks", "Tracks", "A thread, stream or other line of the file", missingNothing, tracksTable},
    {"counters", "Counters", "A sample of a counter", missingCounters, countersTable},
    {"links", "Links", "An arrow from one event to another, such as a launch", missingNothing,
     linksTable},
});

bool hasStep(HostSet& hostSet, std::string_view text) {
  for (const HostId host : hostSet.hosts()) {
    for (const Step& step : hostSet.model().markedSteps(host).steps) {
      if (step.isCalled(text)) return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string_view> TableRequest::wanted(std::string_view column) const {
  for (const RowQuery::Equality& each : where) {
    if (each.column == column) return each.text;
  }
  return {};
}

std::span<const TableDefinition> allTables() { return kTables; }

const TableDefinition& findTable(std::string_view name) {
  std::string names;
  for (const TableDefinition& table : kTables) {
    if (table.name == name) return table;
    names.append(names.empty() ? "" : ", ").append(table.name);
  }
  throw invalidArgument(
      sentence("There is no table {}. The tables are {}.", {quotedName(name), names}));
}

Table buildTable(const TableDefinition& definition, const TableRequest& request) {
  if (!request.step.empty() && !definition.takesStep) {
    throw invalidArgument(
        sentence("The table {} covers the whole profile, and takes no step.", {definition.name}));
  }
  if (!request.step.empty() && !hasStep(request.hostSet, request.step)) {
    throw invalidArgument(
        sentence("There is no step {}. The table steps lists them.", {quotedName(request.step)}));
  }
  if (!request.kind.empty() && !definition.takesKind) {
    throw invalidArgument(sentence("The table {} takes no kind of step.", {definition.name}));
  }
  if (!request.kind.empty() && !request.step.empty())
    throw invalidArgument("Give a step or a kind of step, not both.");
  if (request.moment.isSet() && !definition.takesMoment)
    throw invalidArgument(sentence("The table {} takes no moment.", {definition.name}));
  return definition.build(request);
}

}  // namespace tracelane
