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

// One step of the job, as each host that recorded it saw it.
struct SharedStep {
  std::vector<MeasuredStep> ofHosts;

  [[nodiscard]] const MeasuredStep& slowest() const;
  // With its hosts' most telling kind, since work that one host does holds up all.
  StringId kind = kEmptyString;
};

// One host of a profile or all of them, with the tables that several tools share.
class HostSet {
 public:
  // With a step's name or number, the tables of ops cover that step alone.
  HostSet(RunModel& model, std::optional<HostId> host, std::string step = {});

  [[nodiscard]] RunModel& model() const { return *model_; }
  [[nodiscard]] const Trace& trace() const { return model_->trace(); }
  [[nodiscard]] const Roles& roles() const { return model_->roles(); }
  [[nodiscard]] const std::vector<HostId>& hosts() const { return hosts_; }

  // Those of them that a verdict is about.
  [[nodiscard]] std::vector<HostId> ranks() const;
  // "rank 3", or "rank 3, GPU 1" on a host with several. A lone host with several is not named.
  [[nodiscard]] std::string nameOf(HostId host, DeviceIndex device) const;
  // Whether any event on a thread, or on a stream, has any of these traits.
  [[nodiscard]] bool threadsHave(Traits traits) const;
  [[nodiscard]] bool streamsHave(Traits traits) const;
  [[nodiscard]] bool hasStreams() const;
  [[nodiscard]] bool hasSteps() const;
  // False for snapshots and programs alone.
  [[nodiscard]] bool hasTimeline() const;

  const HostTallies& tallies(HostId host);
  const Hardware& hardware();
  // It ends the life of what `hardware` gave.
  void chooseHardware(const HardwareChoice& choice);
  // With all of these hosts assigned.
  const Owners& owners();
  const OpTable& ops();
  const std::vector<ShapeRow>& shapes();
  // Of the ranks, in order of their first start. Steps match by name, and a name that comes again
  // by its turn.
  const std::vector<SharedStep>& sharedSteps();
  // What a later stage keeps from call to call. It starts as `Kept{}`, and outlives moves of hosts.
  template <class Kept>
  Kept& kept() {
    static constexpr char kKey = 0;
    std::shared_ptr<void>& slot = kept_[&kKey];
    if (!slot) slot = std::make_shared<Kept>();
    return *static_cast<Kept*>(slot.get());
  }

 private:
  RunModel* model_;
  std::vector<HostId> hosts_;
  std::string step_;
  std::map<HostId, HostTallies> talliesOfStep_;
  std::map<HostId, TallyPass> pausedTallies_;
  std::optional<std::vector<SharedStep>> sharedSteps_;
  HardwareChoice choice_;
  std::optional<Hardware> hardware_;
  std::optional<OpTable> ops_;
  std::optional<std::vector<ShapeRow>> shapes_;
  std::map<const void*, std::shared_ptr<void>> kept_;
};

// Keeps each set that has been asked for.
class HostSetCache {
 public:
  explicit HostSetCache(RunModel& model) : allHosts_(model, {}) {}

  // Throws for an unknown host.
  HostSet& get(std::optional<HostId> host = {}, const std::string& step = {});
  void chooseHardware(const HardwareChoice& choice);

 private:
  HardwareChoice choice_;
  HostSet allHosts_;
  std::map<std::pair<std::optional<HostId>, std::string>, HostSet> others_;
};

}  // namespace tracelane
