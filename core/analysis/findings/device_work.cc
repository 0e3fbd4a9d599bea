// What the devices' own kernels could do better.

#include <algorithm>

#include "core/analysis/findings/finding_query.h"
#include "core/analysis/findings/work_traits.h"
#include "core/base/text.h"
#include "core/dialects/owner_names.h"

namespace tracelane {
namespace {

using Piece = DeviceSample::Piece;
using Pieces = DeviceSample::Pieces;

// Of the step. Each of these changes wins only a part of the time that it concerns.
constexpr double kCostlyShare = 0.2;

std::string teraflopsText(double flopsPerSecond) {
  return formatFixed(flopsPerSecond / 1e12, flopsPerSecond < 1e14 ? 1 : 0) + " TFLOP/s";
}

void findWideProducts(FindingContext& context, DeviceSample& sample, Precision precision) {
  constexpr double kLeastSpeedUp = 1.9;
  const Hardware& hardware = sample.hardware;
  const double narrowPeak = hardware.peakAt(Precision::k16);
  if (!(narrowPeak >= kLeastSpeedUp * hardware.peakAt(precision))) return;
  const Pieces wide = sample.unclaimed(
      [&](const Piece& piece) { return precisionOf(sample, context.trace, piece) == precision; });
  const Picos time = sample.timeOf(wide);
  if (sample.subject.shareOf(time) < kCostlyShare) return;
  const bool isPlain = precision == Precision::k32;
  const bool isCostly = isPlain && sample.deviceLimits();
  // Half is what even a product that memory limits wins.
  Finding& finding =
      sample.report("32-bit-products", wide,
                    "precision = " + sqlText(kPrecisionNames[static_cast<size_t>(precision)]),
                    isCostly ? std::optional(time / 2) : std::nullopt);
  if (!isCostly)
    finding.weight = sample.deviceLimits() ? Finding::Weight::kFact : Finding::Weight::kDetail;
  finding.summary = sentence(
      "{} spends {} in 32-bit products, whose peak is {} on a device that reaches {} with 16 bits.",
      {sample.subject.phrase, sample.subject.describe(time),
       teraflopsText(hardware.peakAt(precision)), teraflopsText(narrowPeak)});
  sample.listKernels(finding, wide);
  const bool mayRound = isPlain && hardware.peakAt(Precision::kTensorFloat32) > 0;
  finding.advice = sentence(
      "Use mixed precision: torch.autocast, or 16-bit types for the products in JAX and "
      "TensorFlow.{} Check that the model still converges.",
      {mayRound ? " Or allow TF32, as with torch.set_float32_matmul_precision(\"high\")." : ""});
}

void findSmallGrids(FindingContext& context, DeviceSample& sample) {
  // A shorter kernel is limited by its launch, whatever its grid.
  constexpr Picos kLeastDuration = 20 * kPicosPerMicro;
  const double multiprocessors = sample.hardware.multiprocessors;
  const Pieces small = sample.unclaimed([&](const Piece& piece) {
    if (piece.event.duration < kLeastDuration) return false;
    const double blocks = blocksOf(context.trace, piece);
    return blocks > 0 && 2 * blocks <= multiprocessors;
  });
  const Picos time = sample.timeOf(small);
  if (sample.subject.shareOf(time) < kCostlyShare) return;
  Finding& finding =
      sample.report("small-grids", small,
                    sentence("duration_ms >= {} AND grid_size > 0 AND 2 * grid_size <= {}",
                             {sqlMillis(kLeastDuration), formatFixed(multiprocessors, 0)}),
                    time / 2);
  finding.summary = sentence(
      "{} spends {} in kernels whose grids leave half or more of the {} multiprocessors idle.",
      {sample.subject.phrase, sample.subject.describe(time), formatFixed(multiprocessors, 0)});
  sample.listKernels(finding, small, [&](const Piece& piece) {
    return " with " + countText(static_cast<size_t>(blocksOf(context.trace, piece)), "block");
  });
  finding.advice =
      "Give each launch more work: raise the batch size, batch independent calls into one, or run "
      "them on several streams.";
}

void findSmallKernels(FindingContext& context, DeviceSample& sample) {
  const std::vector<Pieces> runs = runsOfSmallKernels(sample);
  if (runs.empty()) return;
  Pieces small;
  const Pieces* longest = runs.data();
  for (const Pieces& run : runs) {
    small.insert(small.end(), run.begin(), run.end());
    if (run.size() > longest->size()) longest = &run;
  }
  const Piece& first = *longest->front();
  const StringId op = sample.siteOf(first).op;
  const std::string example =
      sentence("The longest run has {}, and starts with {}{}.",
               {countText(longest->size(), "kernel"),
                quotedName(context.trace.strings[op != kEmptyString ? op : first.work.name]),
                sample.placeOf(first)});
  // There they cost their launches, and that is one cause.
  if (Finding* const launches = context.find("launch-bound")) {
    if (4 * small.size() < sample.pieces.size()) return;
    launches->evidence.push_back(
        sentence("{} of {} are in runs of small ones that could be fused. {}",
                 {std::to_string(sample.countPerStep(small.size())),
                  countText(sample.countPerStep(sample.pieces.size()), "kernel"), example}));
    launches->events.push_back(first.event.id);
    return;
  }
  const Picos time = sample.timeOf(small);
  if (!sample.deviceLimits() || sample.subject.shareOf(time) < kCostlyShare) return;
  Finding& finding = sample.report("small-kernels", small, "in_small_run", time / 2);
  finding.summary = sentence(
      "{} spends {} in runs of small kernels, each of which reads and writes its tensors anew.",
      {sample.subject.phrase, sample.subject.describe(time)});
  finding.evidence.push_back(example);
  finding.events.push_back(first.event.id);
  sample.listKernels(finding, small);
  finding.advice =
      "Fuse them with torch.compile or jit, or use a fused layer or optimizer (fused=True).";
}

void findPageableCopies(FindingContext& context, DeviceSample& sample) {
  constexpr double kNotableShare = 0.03;
  constexpr double kCostlyCopyShare = 0.1;
  const Pieces copies = sample.unclaimed(
      [&](const Piece& piece) { return isPageableCopy(context.trace.name(piece.event)); });
  const Picos time = sample.timeOf(copies);
  if (sample.subject.shareOf(time) < kNotableShare) return;
  const std::string text =
      sentence("{} spends {} in copies to or from pageable memory, with no compute beside them.",
               {sample.subject.phrase, sample.subject.describe(time)});
  for (const std::string_view code : {"blocking-copy", "copy-to-host", "input-bound"}) {
    if (Finding* const same = context.find(code)) {
      same->evidence.push_back(text);
      sample.listKernels(*same, copies);
      return;
    }
  }
  Finding& finding = sample.report("pageable-copies", copies, "pageable", time);
  finding.figures.back().label = "Copies";
  if (sample.subject.shareOf(time) < kCostlyCopyShare) finding.weight = Finding::Weight::kFact;
  finding.summary = text;
  sample.listKernels(finding, copies);
  finding.advice =
      "Pin the host's memory (pin_memory=True), and copy with non_blocking=True on a stream of its "
      "own, so that compute goes on meanwhile.";
}

void findOpsFarFromRoof(FindingContext& context, DeviceSample& sample) {
  constexpr double kFarEfficiency = 0.25;
  constexpr double kFairEfficiency = 0.5;
  constexpr double kNotableShare = 0.1;
  constexpr double kCostlyGain = 0.3;
  constexpr size_t kMostListed = 3;
  const Pieces far = sample.unclaimed([&](const Piece& piece) {
    return multipliesMatrices(piece.work.family) &&
           efficiencyOf(sample, sample.siteOf(piece).cost) < kFarEfficiency;
  });
  const Picos time = sample.timeOf(far);
  if (sample.subject.shareOf(time) < kNotableShare) return;
  KeyTable index;
  std::vector<Pieces> ops;
  for (Piece* piece : far) itemFor(sample.siteOf(*piece).cost, index, ops).push_back(piece);
  const auto gainOf = [&](const Pieces& op) -> Picos {
    return std::llround(static_cast<double>(sample.timeOf(op)) *
                        (1 - efficiencyOf(sample, sample.siteOf(*op[0]).cost) / kFairEfficiency));
  };
  Picos gain = 0;
  for (const Pieces& op : ops) gain += gainOf(op);
  sortBy(ops, [&](const Pieces& op) { return -gainOf(op); });
  ops.resize(std::min(ops.size(), kMostListed));

  const bool isCostly = sample.subject.shareOf(gain) >= kCostlyGain;
  Finding& finding =
      sample.report("far-from-roof", far, "roof_percent < " + formatFixed(100 * kFarEfficiency, 0),
                    isCostly ? std::optional(gain) : std::nullopt);
  if (!isCostly) finding.weight = Finding::Weight::kFact;
  finding.summary = sentence(
      "{} spends {} in products that reach less than a quarter of what the device's arithmetic and "
      "memory allow.",
      {sample.subject.phrase, sample.subject.describe(time)});
  const StringPool& strings = context.trace.strings;
  for (const Pieces& op : ops) {
    const Piece& longest = **std::max_element(
        op.begin(), op.end(), [](const Piece* a, const Piece* b) { return a->alone < b->alone; });
    const CostIndex at = sample.siteOf(longest).cost;
    const CallCost& cost = sample.owners.sites().costs[at];
    finding.evidence.push_back(sentence(
        "{} {}{} takes {} at {} of its roof, most of it in {}.",
        {quotedName(strings[cost.op]), excerpt(tensorShapesOf(strings[cost.shapes]), 80),
         sample.placeOf(longest), timeText(sample.timeOf(op)),
         percentText(efficiencyOf(sample, at), 1), quotedName(strings[longest.work.name])}));
    finding.events.push_back(longest.event.id);
  }
  finding.advice =
      "Check their shapes: sizes that are multiples of 8 or 64, and channels-last for "
      "convolutions, allow quicker kernels. Or let the library tune them.";
}

}  // namespace

void findDeviceTrouble(FindingContext& context) {
  const std::optional<HostId> host = DeviceSample::hostOf(context.hostSet);
  if (!host) return;
  // Each is reported once, for the costliest kind of step that has it.
  for (const Subject& subject : context.subjects) {
    DeviceSample sample(context, subject, *host);
    const bool isMain = &subject == context.subjects.data();
    const auto isNew = [&](std::string_view code) { return context.find(code) == nullptr; };
    if (isMain) findPageableCopies(context, sample);
    for (const Precision precision : {Precision::k32, Precision::kTensorFloat32}) {
      if (isNew("32-bit-products")) findWideProducts(context, sample, precision);
    }
    if (sample.deviceLimits() && isNew("small-grids")) findSmallGrids(context, sample);
    if (isMain || (isNew("small-kernels") && isNew("launch-bound")))
      findSmallKernels(context, sample);
    if (sample.deviceLimits() && isNew("far-from-roof")) findOpsFarFromRoof(context, sample);
  }
}

}  // namespace tracelane
