#include "core/xprof/tool.h"

#include <array>

#include "core/base/error.h"
#include "core/base/text.h"

namespace tracelane {

extern const Tool kOverviewPage, kInputPipeline, kFrameworkOpStats, kKernelStats, kMemoryProfile,
    kOpProfile, kHloStats, kRoofline, kPodViewer, kTfDataBottlenecks, kOpsByShape, kCollectives;

std::span<const Tool* const> allTools() {
  static constexpr std::array kTools = {&kOverviewPage,      &kInputPipeline, &kFrameworkOpStats,
                                        &kKernelStats,       &kMemoryProfile, &kOpProfile,
                                        &kHloStats,          &kRoofline,      &kPodViewer,
                                        &kTfDataBottlenecks, &kOpsByShape,    &kCollectives};
  return kTools;
}

const Tool& findTool(std::string_view name) {
  if (name == "tensorflow_stats") return kFrameworkOpStats;
  std::string names;
  for (const Tool* tool : allTools()) {
    if (tool->name == name) return *tool;
    names.append(names.empty() ? "" : ", ").append(tool->name);
  }
  throw invalidArgument("There is no tool \"" + excerpt(name) + "\". The tools are " + names + ".");
}

Report singleTable(Table table) {
  Report report{.bare = true};
  report.tables.push_back(std::move(table));
  return report;
}

std::string_view missingSteps(HostSet& hostSet) {
  static const std::string kReason =
      std::string("The profile has no step markers, and nothing in it repeats regularly. ")
          .append(kStepMarkerAdvice);
  return hostSet.hasSteps() ? std::string_view() : kReason;
}

std::string_view missingOps(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kAnyOp) || hostSet.hasStreams()) return {};
  return "The profile has no framework ops. Record while the model runs, with host_tracer_level 2 "
         "in JAX and TensorFlow, or with ProfilerActivity.CPU in PyTorch.";
}

}  // namespace tracelane
