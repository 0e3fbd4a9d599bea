#pragma once

#include <string_view>
#include <vector>

#include "core/analysis/diff/run_summary.h"
#include "core/base/key_table.h"

namespace tracelane {

// The steps that a diff compares, in groups of one kind each.
struct StepGroups {
  struct Group {
    // A place among the run's markers.
    uint32_t marker;
    size_t steps = 0;
  };

  std::vector<Group> groups;
  // For each compared step, its group.
  std::vector<uint32_t> ofSteps;
  std::vector<size_t> stepsOfMarkers;
};

// Times by name and by step. Its size follows the cells that are filled, however many names and
// steps there are.
class StepLedger {
 public:
  static constexpr uint32_t kAbsent = KeyTable::kAbsent;

  uint32_t rowOf(std::string_view name, uint8_t flags = 0);
  // `step` is absent for time outside the steps that are compared.
  void add(uint32_t row, uint32_t step, double totalMs, double stepMs);

  [[nodiscard]] const Measurements& totals() const { return rows_; }
  // For each marker: what recurs in its steps, with each kind weighted by how often it comes.
  [[nodiscard]] std::vector<Measurements> perStep(const StepGroups& steps) const;

 private:
  struct Entry {
    uint32_t row;
    uint32_t step;
    double ms;
  };

  KeyTable rowIndex_;
  Measurements rows_;
  KeyTable entryIndex_;
  std::vector<Entry> entries_;
};

}  // namespace tracelane
