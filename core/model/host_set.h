#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/model/hardware.h"
#include "core/model/ops/op_table.h"
#include "core/model/ops/shape_table.h"
#include "core/model/run_model.h"

namespace tracelane {

// The steps of one name, at most one from each host.
struct SharedStep {
  std::vector<MeasuredStep> ofHosts;

  [[nodiscard]] const MeasuredStep& slowest() const;
};

// One host of a profile or all of them, with the tables that several tools share.
class HostSet {
 public:
  HostSet(RunModel& model, std::optional<HostId> host);

  [[nodiscard]] RunModel& model() const { return *model_; }
  [[nodiscard]] const Trace& trace() const { return model_->trace(); }
  [[nodiscard]] const Roles& roles() const { return model_->roles(); }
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
  RunModel* model_;
  std::vector<HostId> hosts_;
  std::optional<Hardware> hardware_;
  std::optional<OpTable> ops_;
  std::optional<std::vector<ShapeRow>> shapes_;
};

// Keeps each set that has been asked for.
class HostSetCache {
 public:
  explicit HostSetCache(RunModel& model) : allHosts_(model, {}) {}

  // Throws for an unknown host.
  HostSet& get(std::optional<HostId> host = {});

 private:
  HostSet allHosts_;
  std::map<HostId, HostSet> singleHosts_;
};

}  // namespace tracelane
