#include "core/analysis/diff/step_ledger.h"

#include <cmath>

#include "core/analysis/diff/recurring.h"

namespace tracelane {

uint32_t StepLedger::rowOf(std::string_view name, uint8_t flags) {
  const uint32_t row = rowIndex_.indexOf(hashBytes(name));
  if (row == rows_.size()) rows_.push_back({.name = std::string(name), .flags = flags});
  return row;
}

void StepLedger::add(uint32_t row, uint32_t step, double totalMs, double stepMs) {
  if (row == kAbsent) return;
  rows_[row].value += totalMs;
  if (step == kAbsent) return;
  Entry& entry = itemFor(pairKey(step, row), entryIndex_, entries_);
  entry = {row, step, entry.ms + stepMs};
}

std::vector<Measurements> StepLedger::perStep(const StepGroups& steps) const {
  struct Samples {
    uint32_t row;
    uint32_t group;
    std::vector<double> values;
  };
  KeyTable index;
  std::vector<Samples> all;
  for (const Entry& entry : entries_) {
    const uint32_t group = steps.ofSteps[entry.step];
    Samples& samples = itemFor(pairKey(group, entry.row), index, all);
    samples.row = entry.row;
    samples.group = group;
    samples.values.push_back(entry.ms);
  }
  std::vector<Measurements> ofMarkers(steps.stepsOfMarkers.size());
  std::vector<KeyTable> places(ofMarkers.size());
  for (Samples& samples : all) {
    const auto [marker, count] = steps.groups[samples.group];
    const Recurring usual = recurringOf(std::move(samples.values), count);
    const double weight =
        static_cast<double>(count) / static_cast<double>(steps.stepsOfMarkers[marker]);
    if (places[marker].indexOf(samples.row) == ofMarkers[marker].size()) {
      const Measurement& row = rows_[samples.row];
      ofMarkers[marker].push_back(
          {.name = row.name, .flags = static_cast<uint8_t>(row.flags | Measurement::kOneOff)});
    }
    Measurement& sum = ofMarkers[marker][places[marker].find(samples.row)];
    sum.value += weight * usual.value;
    sum.spread += weight * usual.spread;
    if (!usual.isOneOff) sum.flags &= ~Measurement::kOneOff;
  }
  return ofMarkers;
}

}  // namespace tracelane
