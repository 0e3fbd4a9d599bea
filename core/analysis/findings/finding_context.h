#pragma once

#include <deque>
#include <map>
#include <memory>

#include "core/analysis/findings/finding.h"
#include "core/analysis/summaries/step_kinds.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"
#include "core/model/account/time_by_label.h"

namespace tracelane {

// To add a finding, define a function that takes a FindingContext in a new file of this folder, and
// list it in explain.cc.

// The typical step of one kind or, without steps, the whole profile.
struct Subject {
  // "The typical step", "The profile".
  std::string phrase;
  TimeSplit split;
  // The split may leave out time that is nobody's fault.
  Picos duration = 0;
  // How often it comes.
  Picos count = 1;
  HostId host = 0;
  TimeRange range;
  // Null for the whole profile.
  const KindSummary* kind = nullptr;

  [[nodiscard]] double shareOf(Picos time) const { return toMillis(time) / toMillis(duration); }
  // "4.2 ms (35%)"
  [[nodiscard]] std::string describe(Picos time) const;
};

// The mean of the ranks. There must be one.
Subject wholeProfile(HostSet& hostSet);

// What the finders of one explanation share.
class FindingContext {
 public:
  explicit FindingContext(HostSet& allHosts);

  HostSet& hostSet;
  RunModel& model;
  const Trace& trace;
  const Roles& roles;
  const std::vector<HostId> ranks;
  // The costliest first.
  const std::vector<KindSummary> kinds;
  // What a verdict on the whole is about: the kinds that take a real share of the time.
  const std::vector<Subject> subjects;
  // References stay valid as findings are added.
  std::deque<Finding> findings;

  // Starts a finding about one step of one host, or about none.
  Finding& add(std::string_view code, const Step* step = nullptr);
  Finding& add(std::string_view code, const Subject& subject);
  // The first of this code, or null.
  Finding* find(std::string_view code);

  // The typical step's duration or, without steps, the profile's.
  [[nodiscard]] Picos referenceDuration() const;
  const TimeByLabel& timeByLabel(const Step& step, DeviceIndex device = kNoDevice);
  const TimeByLabel& timeByLabel(const Subject& subject);

  // Time that one finding has explained is not reported again by a later one.
  void claim(HostId host, TimeRange range);
  // On all hosts, with the pauses around it, in which they may have waited.
  void claim(const SharedStep& step);
  // Whether most of the range is claimed.
  [[nodiscard]] bool isClaimed(HostId host, TimeRange range) const;

  // As in `train step 12 on host1`. A lone host is not named.
  [[nodiscard]] std::string nameOf(const Step& step) const;
  [[nodiscard]] std::string onHost(HostId host) const;

 private:
  // For each host, in time order and apart.
  std::vector<std::vector<TimeRange>> claims_;
  std::map<std::pair<const void*, DeviceIndex>, TimeByLabel> timesByLabel_;
};

// Their numbers, or their names where they have none.
std::string listSteps(const std::vector<const Step*>& steps);
// "step", "train step", "step with optimizer", and the same for many.
std::string kindPhrase(std::string_view kind, bool plural = false);
// Empty for a host with no device.
std::string_view deviceName(const Roles& roles, HostId host, DeviceIndex device);
// Sums of costs saturate rather than wrap.
Picos costOf(Picos each, Picos count);

}  // namespace tracelane
