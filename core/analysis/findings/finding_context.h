#pragma once

// To add a finding, define a function that takes an FindingContext in a new file of this folder,
// and list it in explain.cc.

#include <memory>
#include <vector>

#include "core/analysis/findings/finding.h"
#include "core/model/account/time_by_label.h"
#include "core/model/host_set.h"
#include "core/model/steps/typical_step.h"

namespace tracelane {

// What the finders of one explanation share.
class FindingContext {
 public:
  explicit FindingContext(HostSet& allHosts);

  HostSet& hostSet;
  RunModel& model;
  const Trace& trace;
  const Roles& roles;
  const TypicalStep typical;
  std::vector<Finding> findings;

  // Starts a finding about one step of one host, or about none.
  Finding& add(std::string_view code, const Step* step = nullptr);
  // The typical step's duration or, without steps, the profile's.
  [[nodiscard]] Picos referenceDuration() const;
  const TimeByLabel& timeByLabel(const Step& step);

  // Time that one finding has explained is not reported again by a later one.
  void claim(HostId host, TimeRange range);
  // Whether most of the range is claimed.
  [[nodiscard]] bool isClaimed(HostId host, TimeRange range) const;

  // As in `train step 12 on host1`. A lone host is not named.
  [[nodiscard]] std::string nameOf(const Step& step) const;
  [[nodiscard]] std::string onHost(HostId host) const;

 private:
  // For each host, in time order and apart.
  std::vector<std::vector<TimeRange>> claims_;
  KeyTable contentsIndex_;
  std::vector<std::unique_ptr<TimeByLabel>> contents_;
};

// Their numbers, or their names where they have none.
Figure listSteps(const std::vector<const Step*>& steps);

}  // namespace tracelane
