// What the profile does not show.

#include "core/analysis/findings/finding_context.h"
#include "core/analysis/findings/finding_query.h"
#include "core/base/names.h"

namespace tracelane {
namespace {

constexpr std::string_view kRangeAdvice =
    "Put each step in a numbered NVTX or ROCTx range, as torch.cuda.nvtx.range(f\"step {i}\") "
    "does, and record those ranges.";

void findMissingMarkers(FindingContext& context) {
  const Step* example = context.kinds.empty() ? nullptr : context.kinds[0].example;
  if (example != nullptr && !example->inferred) return;
  Finding& finding = context.add(example == nullptr ? "no-steps" : "steps-inferred", example);
  finding.weight = Finding::Weight::kFact;
  const bool hasOnlyRanges = isAnyOf(context.trace.hosts[0].format, {"nsight", "rocprof"});
  finding.advice = hasOnlyRanges ? kRangeAdvice : kStepMarkerAdvice;
  finding.from = "steps";
  if (example == nullptr) {
    finding.summary =
        "The profile has no step markers, and nothing in it surely repeats as steps do.";
    return;
  }
  const size_t count = context.hostSet.sharedSteps().size();
  finding.summary = sentence(
      "The profile has no step markers, so {} steps are inferred from the repeats of {}.",
      {std::to_string(count), quotedName(context.trace.name(context.trace.event(example->event)))});
  finding.figures = {Figure::count("Inferred steps", count, "count(DISTINCT job_step)")};
  finding.events = {example->event};
}

void findMissingRanks(FindingContext& context) {
  uint32_t worldSize = 0;
  for (const HostId host : context.ranks)
    worldSize = std::max(worldSize, context.trace.hosts[host].worldSize.value_or(0));
  // It matters only to a finding about what the ranks do together.
  Finding* finding = context.find("straggler");
  if (finding == nullptr) finding = context.find("exposed-communication");
  if (finding == nullptr || context.ranks.size() >= worldSize) return;
  finding->evidence.push_back(
      sentence("Only {} of {} ranks {} loaded, so one of the others may be the last to arrive.",
               {std::to_string(context.ranks.size()), std::to_string(worldSize),
                context.ranks.size() == 1 ? "is" : "are"}));
}

void findLostKernels(FindingContext& context) {
  std::vector<const Step*> steps;
  for (const SharedStep& shared : context.hostSet.sharedSteps()) {
    for (const MeasuredStep& ref : shared.ofHosts) {
      if (!ref.lostKernels) continue;
      steps.push_back(ref.step);
      break;
    }
  }
  size_t made = 0;
  size_t lost = 0;
  EventId first = kNoEvent;
  for (const HostId host : context.ranks) {
    const HostTallies& tallies = context.model.tallies(host);
    made += tallies.launches.made;
    lost += tallies.launches.lost;
    first = std::min(first, tallies.firstLostLaunch);
  }
  if (steps.empty() && (!context.kinds.empty() || 10 * lost <= made)) return;
  Finding& finding = context.add("lost-kernels", steps.empty() ? nullptr : steps[0]);
  finding.weight = Finding::Weight::kFact;
  finding.summary = sentence("{} of {} launches have no kernel in the profile{}.",
                             {std::to_string(lost), std::to_string(made),
                              steps.empty() ? ", so the device looks idler than it was"
                                            : sentence(", so there is no verdict on {}",
                                                       {countText(steps.size(), "step")})});
  finding.figures = {Figure::count("Launches", made, "launches"),
                     Figure::count("Without a kernel", lost, "lost_launches")};
  finding.from = "whole_profile";
  if (!steps.empty()) finding.figures.push_back(stepsFigure(context, steps));
  finding.advice =
      "The profiler's buffer filled, or the recording ended before the device was done. Record "
      "fewer steps, and synchronise before it ends.";
  finding.events = {first};
}

}  // namespace

void findGapsInCoverage(FindingContext& context) {
  findLostKernels(context);
  findMissingRanks(context);
  findMissingMarkers(context);
}

}  // namespace tracelane
