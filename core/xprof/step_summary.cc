#include "core/xprof/step_summary.h"

#include <algorithm>

#include "core/base/numbers.h"

namespace tracelane {

const std::array<CategoryText, category::kCount> kCategoryTexts = {{
    {"Device compute", "device_compute", "deviceComputeTimeMs", "device_compute_us",
     "Device compute (us)"},
    {"Device to device", "device_to_device", "deviceToDeviceTimeMs", "device_to_device_us",
     "Device to device (us)"},
    {"Device collective communication", "device_collectives", "deviceCollectivesTimeMs",
     "collectives_us", "Collectives (us)"},
    {"Host compute", "host_compute", "hostComputeTimeMs", "host_compute_us", "Host compute (us)"},
    {"Kernel launch", "kernel_launch", "kernelLaunchTimeMs", "kernel_launch_us",
     "Kernel launch (us)"},
    {"Input", "infeed", "infeedTimeMs", "input_us", "Input (us)"},
    {"Output", "outfeed", "outfeedTimeMs", "output_us", "Output (us)"},
    {"Compilation", "compile", "compileTimeMs", "compilation_us", "Compilation (us)"},
    {"All others", "other", "otherTimeMs", "other_us", "All others (us)"},
}};

namespace {

struct Moments {
  double mean = kUnknown;
  // Of a sample: unknown for fewer than two values.
  double deviation = kUnknown;
  double least = kUnknown;
  double most = kUnknown;
};

// Of one category in milliseconds, or with kCount, of whole steps.
Moments momentsOf(const std::vector<CategorisedStep>& steps, size_t index) {
  Moments moments;
  const auto count = static_cast<double>(steps.size());
  const auto value = [&](const CategorisedStep& ref) {
    return toMillis(index < category::kCount ? ref.times[index] : ref.duration);
  };
  double sum = 0;
  for (const CategorisedStep& ref : steps) {
    sum += value(ref);
    moments.least = std::fmin(moments.least, value(ref));
    moments.most = std::fmax(moments.most, value(ref));
  }
  moments.mean = sum / count;
  double squares = 0;
  for (const CategorisedStep& ref : steps)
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

std::string tooltipOf(const Trace& trace, const CategorisedStep& ref) {
  std::string text = ref.step->name + " on " + trace.hosts[ref.step->host].name + ": ";
  appendScaled(text, ref.duration / kPicosPerMicro, 3);
  return text += " ms";
}

void addTpuColumns(TableBuilder<CategorisedStep>& table, const Trace* trace) {
  using namespace category;
  table.text("stepnum", "stepnum", [](auto& row) { return row.step->name; });
  table.number("tcComputeTimeMs", "TensorCore compute (in ms)", [](auto& row) {
    return toMillis(row.times[kDeviceCompute] + row.times[kDeviceToDevice] +
                    row.times[kCollectives]);
  });
  table.unknown("scv0ComputeTimeMs", "SparseCoreV0 compute (in ms)");
  table.unknown("scv0InfeedTimeMs", "SparseCoreV0 input (in ms)");
  table.number("tcInfeedTimeMs", "TensorCore input (in ms)",
               [](auto& row) { return toMillis(row.times[kInput]); });
  table.number("tcOutfeedTimeMs", "TensorCore output (in ms)",
               [](auto& row) { return toMillis(row.times[kOutput]); });
  table.number("tcIdleTimeMs", "TensorCore idle (in ms)", [](auto& row) {
    return toMillis(row.times[kHostCompute] + row.times[kKernelLaunch] + row.times[kCompilation] +
                    row.times[kOther]);
  });
  table.unknown("hostTransferTimeMs", "Host transfer (in ms)");
  table.text("tooltip", "tooltip", [trace](auto& row) { return tooltipOf(*trace, row); });
  table.number("infeedPercentAverage", "% step time waiting for input data", [](auto& row) {
    return 100 * toMillis(row.times[kInput]) / toMillis(row.duration);
  });
  // The cores are pooled, so there is no least and greatest among them.
  table.unknown("infeedPercentMin", "Infeed percent min");
  table.unknown("infeedPercentMax", "Infeed percent max");
}

void addCategoryColumns(TableBuilder<CategorisedStep>& table, const Trace* trace) {
  table.text("stepnum", "Step number", [](auto& row) { return row.step->name; });
  for (size_t i = 0; i < category::kCount; ++i) {
    table.number(kCategoryTexts[i].columnId, kCategoryTexts[i].label,
                 [i](auto& row) { return toMillis(row.times[i]); });
  }
  table.text("tooltip", "tooltip", [trace](auto& row) { return tooltipOf(*trace, row); });
  table.number("stepTimeMs", "Step time", [](auto& row) { return toMillis(row.duration); });
}

}  // namespace

StepSummary::StepSummary(HostSet& hostSet) {
  for (const std::vector<CategorisedStep>& ofHosts : categoriseSteps(hostSet)) {
    steps.push_back(*std::max_element(ofHosts.begin(), ofHosts.end(),
                                      [](auto& a, auto& b) { return a.duration < b.duration; }));
  }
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

DataTable StepSummary::table(HostSet& hostSet) const {
  const ProcessKind kind = hostSet.hardware().kind;
  TableBuilder<CategorisedStep> rows(steps);
  (kind == ProcessKind::kTpu ? addTpuColumns : addCategoryColumns)(rows, &hostSet.trace());
  rows.event([](auto& row) { return row.step->event; });
  DataTable table("Step time", rows.finish());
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
  table.property("hardware_type", hardwareTypeOf(hostSet));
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

std::vector<std::string> stepWarnings(HostSet& hostSet) {
  if (!hostSet.hasSteps()) return {std::string(missingSteps(hostSet))};
  const size_t rankCount = hostSet.ranks().size();
  bool inferred = false;
  bool partial = false;
  for (const SharedStep& shared : hostSet.sharedSteps()) {
    inferred |= shared.ofHosts[0].step->inferred;
    partial |= shared.ofHosts.size() < rankCount;
  }
  std::vector<std::string> warnings;
  static const std::string kInferred =
      std::string("The profile has no step markers, so steps are inferred from what repeats. ")
          .append(kStepMarkerAdvice);
  if (inferred) warnings.emplace_back(kInferred);
  if (partial) warnings.emplace_back("Some steps were not recorded on every host.");
  return warnings;
}

}  // namespace tracelane
