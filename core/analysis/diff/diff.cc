#include "core/analysis/diff/diff.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of the figure itself. Rounding differs by this much even where steps do not.
constexpr double kLeastChange = 1e-6;

// The same name without the numbers that a compiler or a framework hands out, in any scope.
std::string familyOf(std::string_view name) {
  constexpr std::string_view kHostSuffix = " (host)";
  const bool onHost = name.ends_with(kHostSuffix);
  if (onHost) name.remove_suffix(kHostSuffix.size());
  std::string family = nameStem(takePart(name, "/"));
  while (!name.empty()) family.append("/").append(nameStem(takePart(name, "/")));
  return family.append(onHost ? kHostSuffix : "");
}

// What one run has of one name or family.
struct Side {
  double value = 0;
  double variance = 0;
  size_t names = 0;

  void add(const Measurement& measurement, bool perStep) {
    value += perStep ? measurement.perStep : measurement.total;
    variance += perStep ? measurement.spread * measurement.spread : 0;
    ++names;
  }
};

struct Pair {
  std::string name;
  std::array<Side, 2> sides;
};

Change changeOf(const Pair& pair) {
  const auto& [a, b] = pair.sides;
  Change change{.name = pair.name,
                .a = a.names > 0 ? a.value : kUnknown,
                .b = b.names > 0 ? b.value : kUnknown,
                .delta = b.value - a.value,
                .spread = std::sqrt(a.variance + b.variance)};
  if (a.names == 0 || b.names == 0) {
    change.status = a.names == 0 ? Change::Status::kAppeared : Change::Status::kGone;
  } else if (std::fabs(change.delta) > std::max(change.spread, kLeastChange * a.value)) {
    change.status = Change::Status::kChanged;
  }
  return change;
}

// The members of a family are compared one by one where all of one run's are in the other too.
// Otherwise their numbers were handed out anew, and the family is compared as a whole.
std::vector<Pair> pairUp(const Measurements& a, const Measurements& b, bool perStep) {
  KeyTable nameIndex;
  std::vector<Pair> names;
  for (const size_t side : {0, 1}) {
    for (const Measurement& measurement : side == 0 ? a : b) {
      Pair& pair = itemFor(hashBytes(measurement.name), nameIndex, names);
      pair.name = measurement.name;
      pair.sides[side].add(measurement, perStep);
    }
  }
  struct Family {
    Pair sum;
    std::array<bool, 2> hasOwnNames{};
    bool listed = false;
  };
  KeyTable familyIndex;
  std::vector<Family> families;
  std::vector<uint32_t> familyOfName;
  for (const Pair& pair : names) {
    const std::string name = familyOf(pair.name);
    Family& family = itemFor(hashBytes(name), familyIndex, families);
    familyOfName.push_back(familyIndex.find(hashBytes(name)));
    family.sum.name = name;
    for (const size_t side : {0, 1}) {
      Side& sum = family.sum.sides[side];
      const Side& own = pair.sides[side];
      sum = {sum.value + own.value, sum.variance + own.variance, sum.names + own.names};
      family.hasOwnNames[side] |= pair.sides[1 - side].names == 0;
    }
  }
  std::vector<Pair> pairs;
  for (size_t i = 0; i < names.size(); ++i) {
    Family& family = families[familyOfName[i]];
    if (!(family.hasOwnNames[0] && family.hasOwnNames[1])) {
      pairs.push_back(std::move(names[i]));
    } else if (!std::exchange(family.listed, true)) {
      pairs.push_back(family.sum);
    }
  }
  return pairs;
}

std::vector<Change> compare(const Measurements& a, const Measurements& b, bool perStep) {
  std::vector<Change> changes;
  for (const Pair& pair : pairUp(a, b, perStep)) {
    if (pair.sides[0].value != 0 || pair.sides[1].value != 0) changes.push_back(changeOf(pair));
  }
  sortBy(changes, [](const Change& change) { return -std::fabs(change.delta); });
  sortBy(changes, [](const Change& change) { return change.status == Change::Status::kNoise; });
  return changes;
}

// The largest change that goes the way of the whole and is a fair part of it. Kernels say more
// than ops, unless the two runs do not have the same ones.
std::string largestContribution(const Diff& diff) {
  constexpr double kFairShare = 0.1;
  const Change* largest = nullptr;
  for (const std::vector<Change>* changes : {&diff.kernels, &diff.ops}) {
    for (const Change& change : *changes) {
      const double share = change.delta / diff.time.delta;
      if (change.status == Change::Status::kNoise || share < kFairShare) continue;
      if (largest == nullptr || share > 1.2 * largest->delta / diff.time.delta) largest = &change;
    }
  }
  if (largest == nullptr) return {};
  return sentence(" The largest change that way is {}, by {}.",
                  {quotedName(largest->name), timeText(fromMillis(std::fabs(largest->delta)))});
}

std::string summarize(const Diff& diff, const RunSummary& a, const RunSummary& b) {
  const Change& time = diff.time;
  const std::string times =
      sentence("{} against {}", {timeText(fromMillis(time.b)), timeText(fromMillis(time.a))});
  std::string text;
  if (!diff.perStep) {
    text = sentence("{} no steps, so {} is compared. ", {a.stepCount > 0   ? "B has"
                                                         : b.stepCount > 0 ? "A has"
                                                                           : "The runs have",
                                                         foldCase(time.name)});
  }
  const std::string_view subject = diff.perStep ? "B's median step" : "B's";
  if (time.status == Change::Status::kNoise) {
    text += sentence(
        "{} is the same as A's{}: {}.",
        {subject, time.delta != 0 && diff.perStep ? ", within the spread between steps" : "",
         times});
  } else {
    const bool more = time.delta > 0;
    text += sentence("{} is {}{} than A's: {}.{}",
                     {subject, time.a > 0 ? percentText(std::fabs(time.delta), time.a) + ' ' : "",
                      diff.perStep ? (more ? "slower" : "faster") : (more ? "longer" : "shorter"),
                      times, largestContribution(diff)});
  }
  if (!diff.perStep) return text;
  if (a.inferred || b.inferred) text += " Steps are inferred where a run has no markers.";
  if (std::min(a.stepCount, b.stepCount) == 1) text += " One step gives no measure of noise.";
  return text;
}

}  // namespace

Diff diff(const RunSummary& a, const RunSummary& b) {
  const bool perStep = a.stepCount > 0 && b.stepCount > 0;
  const size_t basis = perStep                      ? RunSummary::kStep
                       : a.hasDevice && b.hasDevice ? RunSummary::kDeviceBusy
                                                    : RunSummary::kAnyBusy;
  Pair time{a.times[basis].name};
  time.sides[0].add(a.times[basis], perStep);
  time.sides[1].add(b.times[basis], perStep);
  Diff result{.perStep = perStep,
              .time = changeOf(time),
              .parts = compare(a.parts, b.parts, perStep),
              .ops = compare(a.ops, b.ops, perStep),
              .kernels = compare(a.kernels, b.kernels, perStep),
              .memory = compare(a.memory, b.memory, perStep)};
  result.summary = summarize(result, a, b);
  return result;
}

}  // namespace tracelane
