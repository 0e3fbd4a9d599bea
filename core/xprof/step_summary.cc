#include "core/xprof/step_summary.h"

#include <algorithm>

#include "core/base/numbers.h"

namespace tracelane {

const std::array<CategoryText, category::kCount> kCategoryTexts = {{
    {"Device compute", "device_compute"},
    {"Device to device", "device_to_device"},
    {"Device collective communication", "device_collectives"},
    {"Host compute", "host_compute"},
    {"Kernel launch", "kernel_launch"},
    {"Input", "infeed"},
    {"Output", "outfeed"},
    {"Compilation", "compile"},
    {"All others", "other"},
}};

namespace {

constexpr std::string_view kStepColumns =
    "stepnum|Step number|s\ndeviceComputeTimeMs|Device compute\n"
    "deviceToDeviceTimeMs|Device to device\n"
    "deviceCollectivesTimeMs|Device collective communication\nhostComputeTimeMs|Host compute\n"
    "kernelLaunchTimeMs|Kernel launch\ninfeedTimeMs|Input\noutfeedTimeMs|Output\n"
    "compileTimeMs|Compilation\notherTimeMs|All others\ntooltip||s\nstepTimeMs|Step time";
constexpr std::string_view kTpuStepColumns =
    "stepnum||s\ntcComputeTimeMs|TensorCore compute (in ms)\n"
    "scv0ComputeTimeMs|SparseCoreV0 compute (in ms)\nscv0InfeedTimeMs|SparseCoreV0 input (in ms)\n"
    "tcInfeedTimeMs|TensorCore input (in ms)\ntcOutfeedTimeMs|TensorCore output (in ms)\n"
    "tcIdleTimeMs|TensorCore idle (in ms)\nhostTransferTimeMs|Host transfer (in ms)\ntooltip||s\n"
    "infeedPercentAverage|% step time waiting for input data\n"
    "infeedPercentMin|Infeed percent min\ninfeedPercentMax|Infeed percent max";

struct Moments {
  double mean = kUnknown;
  // Of a sample: unknown for fewer than two values.
  double deviation = kUnknown;
  double least = kUnknown;
  double most = kUnknown;
};

// Of one category in milliseconds, or with kCount, of whole steps.
Moments momentsOf(const std::vector<MeasuredStep>& steps, size_t index) {
  Moments moments;
  const auto count = static_cast<double>(steps.size());
  const auto value = [&](const MeasuredStep& ref) {
    return toMillis(index < category::kCount ? ref.split->categories[index] : ref.duration());
  };
  double sum = 0;
  for (const MeasuredStep& ref : steps) {
    sum += value(ref);
    moments.least = std::fmin(moments.least, value(ref));
    moments.most = std::fmax(moments.most, value(ref));
  }
  moments.mean = sum / count;
  double squares = 0;
  for (const MeasuredStep& ref : steps)
    squares += (value(ref) - moments.mean) * (value(ref) - moments.mean);
  if (count > 1) moments.deviation = std::sqrt(squares / (count - 1));
  return moments;
}

std::string shareSentence(double percent, std::string_view rest) {
  return formatFixed(percent, 1).append("% of step time ").append(rest);
}

Verdict judge(double percent, std::string_view rest) {
  if (!(percent >= 3)) return {"no", ""};
  return {percent >= 15 ? "high" : "moderate", shareSentence(percent, rest)};
}

std::string tooltipOf(const Trace& trace, const MeasuredStep& ref) {
  std::string text = ref.step->name + " on " + trace.hosts[ref.step->host].name + ": ";
  appendScaled(text, ref.duration() / kPicosPerMicro, 3);
  return text += " ms";
}

void addTpuRow(Table& table, const MeasuredStep& ref, const std::string& tooltip) {
  const auto& categories = ref.split->categories;
  const Picos input = ref.split->parts[part::kInput];
  const Picos compute = ref.split->parts[part::kCompute] + ref.split->parts[part::kCommunication] -
                        categories[category::kOutput];
  const Picos idle = ref.duration() - compute - input - categories[category::kOutput];
  table.numbers({toMillis(compute), kUnknown, kUnknown, toMillis(input),
                 toMillis(categories[category::kOutput]), toMillis(idle), kUnknown});
  // The cores are pooled, so there is no least and greatest among them.
  table.text(tooltip).numbers(
      {100 * toMillis(input) / toMillis(ref.duration()), kUnknown, kUnknown});
}

}  // namespace

StepSummary::StepSummary(HostSet& hostSet) {
  for (const SharedStep& shared : hostSet.sharedSteps()) steps.push_back(shared.slowest());
  const double stepMs = momentsOf(steps, category::kCount).mean;
  const auto percent = [&](size_t index) { return 100 * momentsOf(steps, index).mean / stepMs; };
  kernelLaunch = judge(percent(category::kKernelLaunch),
                       "goes to launching kernels. Launch fewer and larger ones: fuse ops, or "
                       "capture the step as a graph.");
  collectives =
      judge(percent(category::kCollectives),
            "goes to collectives that no compute hides. Start them earlier, or send less.");
  allOther = judge(percent(category::kOther),
                   "has no recorded event. It is often Python or I/O: annotate it to find out.");

  const double inputPercent = percent(category::kInput);
  if (steps.empty()) {
    input = {"unknown", "Without steps there is no telling whether input holds the program back."};
  } else if (inputPercent >= 20) {
    input = {"host", shareSentence(inputPercent, "is spent waiting for input. Fix that first.")};
  } else if (inputPercent >= 5) {
    input = {"both",
             shareSentence(inputPercent, "is spent waiting for input. Prefetching may hide it.")};
  } else if (allOther.level != "no") {
    input = {"both", allOther.statement + " Part of it may be input."};
    allOther = {"no", ""};
  } else {
    input = {"device",
             shareSentence(inputPercent, "is spent waiting for input, which is healthy.")};
  }
}

Table StepSummary::table(HostSet& hostSet) const {
  const ProcessKind kind = hostSet.hardware().kind;
  Table table("Step time", kind == ProcessKind::kTpu ? kTpuStepColumns : kStepColumns);
  for (const MeasuredStep& ref : steps) {
    table.row(ref.step->event).text(ref.step->name);
    const std::string tooltip = tooltipOf(hostSet.trace(), ref);
    if (kind == ProcessKind::kTpu) {
      addTpuRow(table, ref, tooltip);
      continue;
    }
    for (const Picos time : ref.split->categories) table.number(toMillis(time));
    table.text(tooltip).number(toMillis(ref.duration()));
  }

  const Moments whole = momentsOf(steps, category::kCount);
  table.property("steptime_ms_average", whole.mean, 1)
      .property("steptime_ms_standard_deviation", whole.deviation, 1)
      .property("steptime_ms_minimum", whole.least, 1)
      .property("steptime_ms_maximum", whole.most, 1);
  for (size_t index = 0; index < category::kCount; ++index) {
    const Moments moments = momentsOf(steps, index);
    const std::string key = kCategoryTexts[index].key;
    table.property(key + "_time_ms_avg", moments.mean, 1)
        .property(key + "_time_ms_sdv", moments.deviation, 1);
  }
  table.property("hardware_type", kind == ProcessKind::kTpu   ? "TPU"
                                  : kind == ProcessKind::kGpu ? "GPU"
                                                              : "CPU_ONLY");
  table.property(
      "step_time_graph_column_ids",
      kind == ProcessKind::kTpu
          ? "stepnum,tcComputeTimeMs,tcInfeedTimeMs,tcOutfeedTimeMs,tcIdleTimeMs, tooltip"
          : "stepnum,deviceComputeTimeMs,deviceToDeviceTimeMs,deviceCollectivesTimeMs,"
            "hostComputeTimeMs,kernelLaunchTimeMs,infeedTimeMs,outfeedTimeMs,"
            "compileTimeMs,otherTimeMs, tooltip");
  const bool inputMatters = input.level == "host" || input.level == "both";
  table.property("input_conclusion", input.statement)
      .property("summary_nextstep", inputMatters ? "The input ops show where that time goes." : "")
      .property("device_collectives_bottleneck", collectives.statement)
      .property("device_collectives_statement", collectives.statement)
      .property("kernel_launch_bottleneck", kernelLaunch.statement)
      .property("kernel_launch_statement", kernelLaunch.statement)
      .property("all_other_bottleneck", allOther.statement)
      .property("all_other_statement", allOther.statement);
  return table;
}

std::vector<std::string_view> stepWarnings(HostSet& hostSet) {
  if (!hostSet.hasSteps()) return {missingSteps(hostSet)};
  bool inferred = false;
  bool partial = false;
  for (const SharedStep& shared : hostSet.sharedSteps()) {
    inferred |= shared.ofHosts[0].step->inferred;
    partial |= shared.ofHosts.size() < hostSet.hosts().size();
  }
  std::vector<std::string_view> warnings;
  static const std::string kInferred =
      std::string("The profile has no step markers, so steps are inferred from what repeats. ")
          .append(kStepMarkerAdvice);
  if (inferred) warnings.emplace_back(kInferred);
  if (partial) warnings.emplace_back("Some steps were not recorded on every host.");
  return warnings;
}

Table diagnosticsTable(std::span<const std::string_view> warnings) {
  Table table("Diagnostics", "severity|Severity|s\nmessage|Message|s");
  for (const std::string_view warning : warnings) table.row().text("WARNING").text(warning);
  return table;
}

}  // namespace tracelane
