#include "core/analysis/diff/diff.h"

#include <algorithm>

#include "core/analysis/diff/device_changes.h"
#include "core/analysis/diff/memory_changes.h"
#include "core/base/key_table.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/model/account/time_split.h"

namespace tracelane {
namespace {

// Of the whole change. Less explains too little to be named.
constexpr double kFairShare = 0.1;
// Of two ranks, the one that waits for the other adds half.
constexpr double kNetworkShare = 0.6;
// Iterations of a server whose sizes differ by less compare.
constexpr double kLikeSize = 1.1;

struct Weighted {
  const MarkerSummary* marker;
  double weight;
};

// The markers of both runs that compare, with one weight for both, so that a recording that caught
// more of a slow kind is not slower.
struct Pairing {
  std::vector<Weighted> a;
  std::vector<Weighted> b;
  Measurement timeA{"Step time"};
  Measurement timeB{"Step time"};
  double steps = 0;

  void add(const SizeGroup& inA, const SizeGroup& inB, double weight) {
    timeA.value += weight * inA.periodMs;
    timeA.spread += weight * inA.spreadMs;
    timeB.value += weight * inB.periodMs;
    timeB.spread += weight * inB.spreadMs;
    steps += weight;
  }
};

SizeGroup allSizes(const MarkerSummary& marker) {
  SizeGroup all{.count = marker.count};
  for (const SizeGroup& group : marker.sizes) {
    all.periodMs += group.periodMs * group.count / marker.count;
    all.spreadMs += group.spreadMs * group.count / marker.count;
  }
  return all;
}

// Gives the weight of the steps that have a like size in the other run.
double pairSizes(const MarkerSummary& a, const MarkerSummary& b, Pairing& pairing) {
  const double before = pairing.steps;
  for (const bool fromA : {true, false}) {
    const std::vector<SizeGroup>& others = (fromA ? b : a).sizes;
    for (const SizeGroup& own : (fromA ? a : b).sizes) {
      auto near = std::partition_point(others.begin(), others.end(), [&](const SizeGroup& other) {
        return other.size < own.size;
      });
      if (near != others.begin() &&
          (near == others.end() || own.size - near[-1].size < near->size - own.size))
        --near;
      if (near == others.end() ||
          std::max(own.size, near->size) > kLikeSize * std::min(own.size, near->size))
        continue;
      pairing.add(fromA ? own : *near, fromA ? *near : own, own.count);
    }
  }
  return pairing.steps - before;
}

double stepCount(const RunSummary& run) {
  double count = 0;
  for (const MarkerSummary& marker : run.markers) count += marker.count;
  return count;
}

const MarkerSummary* markerNamed(const RunSummary& run, const KeyTable& index,
                                 std::string_view name) {
  const uint32_t at = index.find(hashBytes(name));
  return at == KeyTable::kAbsent ? nullptr : &run.markers[at];
}

// Where nothing is like anything, as when the markers were renamed, each run is taken as it is.
Pairing pairWholeRuns(const RunSummary& a, const RunSummary& b) {
  Pairing pairing;
  for (const MarkerSummary& marker : a.markers) {
    pairing.a.push_back({&marker, marker.count / stepCount(a)});
    pairing.add(allSizes(marker), {}, pairing.a.back().weight);
  }
  for (const MarkerSummary& marker : b.markers) {
    pairing.b.push_back({&marker, marker.count / stepCount(b)});
    pairing.add({}, allSizes(marker), pairing.b.back().weight);
  }
  return pairing;
}

Pairing pairMarkers(const RunSummary& a, const RunSummary& b) {
  KeyTable index;
  for (uint32_t i = 0; i < b.markers.size(); ++i) index.add(hashBytes(b.markers[i].name), i);
  Pairing pairing;
  for (const MarkerSummary& own : a.markers) {
    const MarkerSummary* other = markerNamed(b, index, own.name);
    // A marker that comes once among many, such as a warm-up, is a one-off.
    const bool isOneOff = other != nullptr && own.count + other->count < 3 &&
                          std::min(stepCount(a), stepCount(b)) > 3;
    const double weight = other == nullptr || isOneOff ? 0 : pairSizes(own, *other, pairing);
    if (weight == 0) continue;
    pairing.a.push_back({&own, weight});
    pairing.b.push_back({other, weight});
  }
  if (pairing.steps == 0) return pairWholeRuns(a, b);
  for (std::vector<Weighted>* markers : {&pairing.a, &pairing.b}) {
    for (Weighted& marker : *markers) marker.weight /= pairing.steps;
  }
  for (Measurement* time : {&pairing.timeA, &pairing.timeB}) {
    time->value /= pairing.steps;
    time->spread /= pairing.steps;
  }
  return pairing;
}

Measurements weigh(const std::vector<Weighted>& markers, Measurements Breakdown::*list) {
  KeyTable index;
  Measurements sums;
  for (const auto [marker, weight] : markers) {
    for (const Measurement& item : marker->perStep.*list) {
      if (index.indexOf(hashBytes(item.name)) == sums.size())
        sums.push_back({.name = item.name, .flags = item.flags});
      Measurement& sum = sums[index.find(hashBytes(item.name))];
      sum.value += weight * item.value;
      sum.spread += weight * item.spread;
      if ((item.flags & Measurement::kOneOff) == 0) sum.flags &= ~Measurement::kOneOff;
    }
  }
  return sums;
}

Measurements kindsOf(const RunSummary& run) {
  Measurements kinds;
  for (const MarkerSummary& marker : run.markers)
    kinds.insert(kinds.end(), marker.kinds.begin(), marker.kinds.end());
  return kinds;
}

double deltaOf(const std::vector<Change>& changes, std::string_view name) {
  for (const Change& change : changes) {
    if (change.name == name) return change.delta;
  }
  return 0;
}

// The largest change that goes the way of the whole, on the side where the time was lost. Kernels
// say more than ops, unless the two runs do not have the same ones.
std::string describeCause(const Diff& diff, bool hasDevice) {
  const double whole = diff.time.delta;
  if (const double pause = deltaOf(diff.parts, kBetweenSteps); pause / whole > 0.5) {
    return sentence(" Most of the change, {}, lies between the steps.",
                    {timeText(fromMillis(std::fabs(pause)))});
  }
  const double onDevice = deltaOf(diff.parts, part::kNames[part::kCompute]) +
                          deltaOf(diff.parts, part::kNames[part::kCommunication]);
  const bool blamesDevice = hasDevice && (!diff.perStep || onDevice / whole > 0.5);
  // Ranks wait in collectives for one that computes longer.
  const bool blamesNetwork =
      deltaOf(diff.parts, part::kNames[part::kCommunication]) / whole > kNetworkShare &&
      std::none_of(diff.devices.begin(), diff.devices.end(),
                   [&](const Change& device) { return device.delta / whole > 0.5; });
  const int symptoms =
      Measurement::kWaits | Measurement::kOneOff | (blamesNetwork ? 0 : Measurement::kCollective);
  const Change* largest = nullptr;
  for (const std::vector<Change>* changes : {&diff.kernels, &diff.ops}) {
    for (const Change& change : *changes) {
      const double share = change.delta / whole;
      const bool isElsewhere = blamesDevice && (change.flags & Measurement::kOnDevice) == 0;
      const bool isSymptom = (change.flags & symptoms) != 0;
      if (change.status == Change::Status::kNoise || share < kFairShare || isElsewhere || isSymptom)
        continue;
      if (largest == nullptr || share > 1.2 * largest->delta / whole) largest = &change;
    }
  }
  const auto mostChanged = std::max_element(
      diff.parts.begin(), diff.parts.end(),
      [&](const Change& a, const Change& b) { return a.delta / whole < b.delta / whole; });
  std::string text;
  if (diff.perStep && mostChanged != diff.parts.end()) {
    text = sentence(" Of the parts, {} changed most, by {}.",
                    {mostChanged->name, timeText(fromMillis(std::fabs(mostChanged->delta)))});
  }
  if (diff.devicesDiffer) return text;
  const std::string family = blamesDevice ? describeFamily(diff, whole) : "";
  if (largest == nullptr) return text + family;
  return text +
         sentence(" The largest change that way is {}, by {}.",
                  {quotedName(largest->name), timeText(fromMillis(std::fabs(largest->delta)))}) +
         family;
}

std::string describeKinds(const Diff& diff) {
  if (diff.kinds.size() < 2) return {};
  for (const Change& kind : diff.kinds) {
    if (kind.status != Change::Status::kChanged || kind.delta / diff.time.delta < 0) continue;
    return sentence(
        " The kind {} goes from {} to {}.",
        {quotedName(kind.name), timeText(fromMillis(kind.a)), timeText(fromMillis(kind.b))});
  }
  return {};
}

std::string summarize(const Diff& diff, const RunSummary& a, const RunSummary& b) {
  const Change& time = diff.time;
  const std::string times =
      sentence("{} against {}", {timeText(fromMillis(time.b)), timeText(fromMillis(time.a))});
  std::string text = diff.devicesDiffer ? describeUnlikeDevices(diff, a, b) + ' ' : "";
  if (!diff.perStep) {
    const char* who = "The runs have";
    if (!a.markers.empty() || !b.markers.empty()) who = a.markers.empty() ? "A has" : "B has";
    text += sentence("{} no steps, so {} is compared. ", {who, foldCase(time.name)});
  }
  const std::string_view subject = diff.perStep ? "B's time from step to step" : "B's";
  if (time.status == Change::Status::kNoise) {
    text += sentence(
        "{} is the same as A's{}: {}.",
        {subject, time.delta != 0 && diff.perStep ? ", within the spread between steps" : "",
         times});
  } else {
    const char* more = diff.perStep ? "slower" : "longer";
    const char* less = diff.perStep ? "faster" : "shorter";
    text += sentence("{} is {}{} than A's: {}.{}{}",
                     {subject, time.a > 0 ? percentText(std::fabs(time.delta), time.a) + ' ' : "",
                      time.delta > 0 ? more : less, times, describeKinds(diff),
                      describeCause(diff, a.hasDevice && b.hasDevice)});
  }
  if (!diff.perStep) return text;
  if (a.inferred || b.inferred) text += " Steps are inferred where a run has no markers.";
  if (std::min(stepCount(a), stepCount(b)) == 1) text += " One step gives no measure of noise.";
  return text;
}

Breakdown ownersOf(const std::vector<Weighted>& markers) {
  return {.families = weigh(markers, &Breakdown::families),
          .shapes = weigh(markers, &Breakdown::shapes),
          .modules = weigh(markers, &Breakdown::modules)};
}

void compareSteps(const RunSummary& a, const RunSummary& b, Diff& diff) {
  const Pairing pairing = pairMarkers(a, b);
  const auto compareList = [&](Measurements Breakdown::*list) {
    return compare(weigh(pairing.a, list), weigh(pairing.b, list));
  };
  diff.time = changeBetween(pairing.timeA, pairing.timeB);
  diff.kinds = compare(kindsOf(a), kindsOf(b));
  diff.devices = compareList(&Breakdown::devices);
  diff.parts = compareList(&Breakdown::parts);
  diff.ops = compareList(&Breakdown::ops);
  diff.kernels = compareList(&Breakdown::kernels);
  if (a.hasDevice == b.hasDevice)
    compareOwners(ownersOf(pairing.a), ownersOf(pairing.b), a.hasDevice, diff);
  const auto medianOf = [](const MarkerSummary* marker) {
    return Measurement{"Median step", marker->medianMs, marker->medianSpreadMs};
  };
  diff.median = changeBetween(medianOf(pairing.a[0].marker), medianOf(pairing.b[0].marker));
  diff.mean = changeBetween({"Mean step", a.meanMs, pairing.timeA.spread},
                            {"", b.meanMs, pairing.timeB.spread});
  diff.p99 = changeBetween({"p99 step", a.p99Ms, pairing.timeA.spread},
                           {"", b.p99Ms, pairing.timeB.spread});
}

void compareWholes(const RunSummary& a, const RunSummary& b, Diff& diff) {
  diff.time = a.hasDevice && b.hasDevice
                  ? changeBetween({"Device busy time", a.deviceBusyMs}, {"", b.deviceBusyMs})
                  : changeBetween({"Busy time", a.anyBusyMs}, {"", b.anyBusyMs});
  diff.devices = compare(a.whole.devices, b.whole.devices);
  diff.parts = compare(a.whole.parts, b.whole.parts);
  diff.ops = compare(a.whole.ops, b.whole.ops);
  diff.kernels = compare(a.whole.kernels, b.whole.kernels);
  if (a.hasDevice == b.hasDevice) compareOwners(a.whole, b.whole, a.hasDevice, diff);
}

Measurement highestPeak(const Measurements& peaks) {
  Measurement highest{"Peak memory"};
  for (const Measurement& peak : peaks) highest.value = std::max(highest.value, peak.value);
  return highest;
}

}  // namespace

Diff diff(const RunSummary& a, const RunSummary& b) {
  Diff result{.perStep = stepCount(a) > 0 && stepCount(b) > 0,
              .memory = compare(a.memory, b.memory),
              .hasTimes = a.hasTimeline && b.hasTimeline};
  result.perStep &= result.hasTimes;
  if (!a.memoryRoles.empty() && !b.memoryRoles.empty()) {
    result.memoryRoles = compare(a.memoryRoles, b.memoryRoles);
    result.memoryOwners = compare(a.memoryOwners, b.memoryOwners);
  }
  if (result.hasTimes) (result.perStep ? compareSteps : compareWholes)(a, b, result);
  if (!a.memory.empty() && !b.memory.empty())
    result.peakMemory = changeBetween(highestPeak(a.memory), highestPeak(b.memory));
  result.devicesDiffer =
      result.deviceTime && !a.device.empty() && !b.device.empty() && a.device != b.device;
  if (result.devicesDiffer) {
    sortBy(result.ops, [](const Change& op) {
      return std::pair(op.status == Change::Status::kNoise,
                       (op.flags & Measurement::kOnDevice) == 0);
    });
  }
  result.summary = result.hasTimes ? summarize(result, a, b) : describeMemoryChange(result);
  return result;
}

}  // namespace tracelane
