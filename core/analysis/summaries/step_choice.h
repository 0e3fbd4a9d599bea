#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// The steps that some figures cover.
class StepChoice {
 public:
  // Sums over the whole profile, with what lies outside the steps.
  StepChoice() = default;
  // Sums over the steps of one name or number.
  static StepChoice named(HostSet& hostSet, std::string_view step);
  // The mean of one host's step. Steps that compile or lost their kernels are left out, unless all
  // do. Throws for an unknown kind.
  static StepChoice ofKind(HostSet& hostSet, std::string_view kind);
  static StepChoice meanOf(std::span<const MeasuredStep> steps);

  [[nodiscard]] bool has(HostId host, StepIndex step) const {
    return isAll_ || (host < chosen_.size() && step < chosen_[host].size() && chosen_[host][step]);
  }
  [[nodiscard]] bool isAll() const { return isAll_; }
  // What sums are divided by.
  [[nodiscard]] double divisor() const { return divisor_; }

 private:
  void add(HostId host, StepIndex step);

  bool isAll_ = true;
  double divisor_ = 1;
  std::vector<std::vector<bool>> chosen_;
};

}  // namespace tracelane
