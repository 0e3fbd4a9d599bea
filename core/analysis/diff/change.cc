#include "core/analysis/diff/change.h"

#include <array>

#include "core/base/key_table.h"
#include "core/base/names.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

// Of the figure itself. Rounding differs by this much even where steps do not.
constexpr double kLeastChange = 1e-6;

// The same name without the numbers that a compiler or a framework hands out, in any scope.
std::string familyOf(std::string_view name) {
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
  uint8_t flags = 0;

  void add(const Measurement& measurement) {
    value += measurement.value;
    variance += measurement.spread * measurement.spread;
    flags |= measurement.flags;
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
                .spread = std::sqrt(a.variance + b.variance),
                .flags = static_cast<uint8_t>(a.flags | b.flags)};
  if (a.names == 0 || b.names == 0) {
    change.status = a.names == 0 ? Change::Status::kAppeared : Change::Status::kGone;
  } else if (std::fabs(change.delta) > std::max(change.spread, kLeastChange * a.value)) {
    change.status = Change::Status::kChanged;
  }
  return change;
}

// The members of a family are compared one by one where all of one run's are in the other too.
// Otherwise their numbers were handed out anew, and the family is compared as a whole.
std::vector<Pair> pairUp(const Measurements& a, const Measurements& b) {
  KeyTable nameIndex;
  std::vector<Pair> names;
  for (const size_t side : {0, 1}) {
    for (const Measurement& measurement : side == 0 ? a : b) {
      Pair& pair = itemFor(hashBytes(measurement.name), nameIndex, names);
      pair.name = measurement.name;
      pair.sides[side].add(measurement);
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
      sum = {sum.value + own.value, sum.variance + own.variance, sum.names + own.names,
             static_cast<uint8_t>(sum.flags | own.flags)};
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

}  // namespace

Change changeBetween(const Measurement& a, const Measurement& b) {
  Pair pair{a.name};
  pair.sides[0].add(a);
  pair.sides[1].add(b);
  return changeOf(pair);
}

std::vector<Change> compare(const Measurements& a, const Measurements& b) {
  std::vector<Change> changes;
  for (const Pair& pair : pairUp(a, b)) {
    if (pair.sides[0].value != 0 || pair.sides[1].value != 0) changes.push_back(changeOf(pair));
  }
  sortBy(changes, [](const Change& change) { return -std::fabs(change.delta); });
  sortBy(changes, [](const Change& change) { return change.status == Change::Status::kNoise; });
  return changes;
}

}  // namespace tracelane
