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

Report singleTable(DataTable table) {
  Report report{.bare = true};
  report.tables.push_back(std::move(table));
  return report;
}

std::string_view hardwareTypeOf(HostSet& hostSet) {
  const ProcessKind kind = hostSet.hardware().kind;
  if (kind == ProcessKind::kTpu) return "TPU";
  return kind == ProcessKind::kGpu ? "GPU" : "CPU_ONLY";
}

}  // namespace tracelane
