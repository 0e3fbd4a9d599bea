#include "core/analysis/diff/device_changes.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

Measurement sumOf(const Measurements& families) {
  Measurement sum{"Device time"};
  for (const Measurement& family : families) {
    sum.value += family.value;
    sum.spread = std::hypot(sum.spread, family.spread);
  }
  return sum;
}

bool hasOtherThan(const Measurements& list, std::string_view name) {
  return std::any_of(list.begin(), list.end(),
                     [&](const Measurement& item) { return item.name != name; });
}

bool hasShapes(const Measurements& calls) {
  return std::any_of(calls.begin(), calls.end(),
                     [](const Measurement& call) { return contains(call.name, "["); });
}

Measurements withoutShapes(Measurements calls) {
  for (Measurement& call : calls)
    call.name.resize(std::min(call.name.size(), call.name.find(" [")));
  return calls;
}

// The largest real change that goes the way of the whole, and makes up at least that share of it.
const Change* largestOf(const std::vector<Change>& changes, double wholeMs, double leastShare) {
  for (const Change& change : changes) {
    if (change.status != Change::Status::kNoise && (change.flags & Measurement::kOneOff) == 0 &&
        change.delta / wholeMs >= leastShare)
      return &change;
  }
  return nullptr;
}

// "3.0 times slower: 114 µs against 37.4 µs"
std::string describeRatio(const Change& change) {
  const double a = std::isnan(change.a) ? 0 : change.a;
  const double b = std::isnan(change.b) ? 0 : change.b;
  if (std::min(a, b) == 0)
    return sentence("which only {} has: {}", {a > 0 ? "A" : "B", timeText(fromMillis(a + b))});
  const double ratio = std::max(a, b) / std::min(a, b);
  return sentence("{} {}: {} against {}",
                  {ratio >= 2 ? formatFixed(ratio, 1) + " times" : percentText(std::fabs(b - a), a),
                   b > a ? "slower" : "faster", timeText(fromMillis(b)), timeText(fromMillis(a))});
}

}  // namespace

void compareOwners(const Breakdown& a, const Breakdown& b, bool onDevices, Diff& diff) {
  diff.families = compare(a.families, b.families);
  if (onDevices) diff.deviceTime = changeBetween(sumOf(a.families), sumOf(b.families));
  // What only one of the runs recorded would all be new or gone.
  if (hasOtherThan(a.modules, kNoModule) && hasOtherThan(b.modules, kNoModule))
    diff.modules = compare(a.modules, b.modules);
  if (!hasOtherThan(a.shapes, kNoOp) || !hasOtherThan(b.shapes, kNoOp)) return;
  diff.shapes = hasShapes(a.shapes) && hasShapes(b.shapes)
                    ? compare(a.shapes, b.shapes)
                    : compare(withoutShapes(a.shapes), withoutShapes(b.shapes));
}

std::string describeFamily(const Diff& diff, double wholeMs) {
  constexpr double kLeastFamilyShare = 0.25;
  const Change* family = largestOf(diff.families, wholeMs, kLeastFamilyShare);
  if (family == nullptr || family->name == "other") return {};
  return sentence(" The family that changed most is {}, {}.",
                  {family->name, describeRatio(*family)});
}

std::string describeUnlikeDevices(const Diff& diff, const RunSummary& a, const RunSummary& b) {
  constexpr double kLeastModuleShare = 0.5;
  const Change& time = *diff.deviceTime;
  const std::string hardware =
      sentence("On other hardware ({} against {}), B's device time{}",
               {excerpt(b.device, 60), excerpt(a.device, 60), diff.perStep ? " per step" : ""});
  const std::string times =
      sentence("{} against {}", {timeText(fromMillis(time.b)), timeText(fromMillis(time.a))});
  if (time.status == Change::Status::kNoise || !(time.a > 0))
    return sentence("{} is {}.", {hardware, times});
  std::string text =
      sentence("{} is {} {}: {}.{}",
               {hardware, percentText(std::fabs(time.delta), time.a),
                time.delta > 0 ? "longer" : "shorter", times, describeFamily(diff, time.delta)});
  const Change* module = largestOf(diff.modules, time.delta, kLeastModuleShare);
  if (module != nullptr && module->name != kNoModule)
    text += sentence(" Most of the change is in {}.", {quotedName(lastPart(module->name, "/"))});
  return text;
}

}  // namespace tracelane
