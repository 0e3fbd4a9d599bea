#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/analysis/model/hardware.h"
#include "core/analysis/model/op_table.h"
#include "core/analysis/model/shape_table.h"

namespace tracelane {

// One step of one host.
struct StepRef {
  const Step* step;
  const TimeSplit* split;
  StepIndex index;

  [[nodiscard]] Picos duration() const { return step->window.duration(); }
};

// The steps of one name, at most one from each host.
struct SharedStep {
  std::vector<StepRef> ofHosts;

  [[nodiscard]] const StepRef& slowest() const;
};

// A trace, with the measurements of its hosts. Each is taken once, when it is first needed.
class Profile {
 public:
  explicit Profile(Trace& trace) : derived_(trace), workloads_(trace.hosts.size()) {}

  [[nodiscard]] const Trace& trace() const { return derived_.trace(); }
  Derived& derived() { return derived_; }
  const Workload& workload(HostId host);
  std::vector<StepRef> steps(HostId host);

 private:
  Derived derived_;
  std::vector<std::unique_ptr<Workload>> workloads_;
};

// One host of a profile or all of them, with the tables that several tools share.
class Selection {
 public:
  Selection(Profile& profile, std::optional<HostId> host);

  [[nodiscard]] Profile& profile() const { return *profile_; }
  [[nodiscard]] const Trace& trace() const { return profile_->trace(); }
  [[nodiscard]] const Roles& roles() const { return profile_->derived().roles(); }
  [[nodiscard]] const std::vector<HostId>& hosts() const { return hosts_; }

  // Whether any event on a thread, or on a stream, has any of these traits.
  [[nodiscard]] bool threadsHave(Traits traits) const;
  [[nodiscard]] bool streamsHave(Traits traits) const;
  [[nodiscard]] bool hasStreams() const;
  [[nodiscard]] bool hasSteps() const;

  const Hardware& hardware();
  const OpTable& ops();
  const std::vector<ShapeRow>& shapes();
  // In order of their first start.
  [[nodiscard]] std::vector<SharedStep> sharedSteps() const;

 private:
  Profile* profile_;
  std::vector<HostId> hosts_;
  std::optional<Hardware> hardware_;
  std::optional<OpTable> ops_;
  std::optional<std::vector<ShapeRow>> shapes_;
};

}  // namespace tracelane
