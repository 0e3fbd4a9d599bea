#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/model/owners/sites.h"
#include "core/model/run_model.h"

namespace tracelane {

// A kernel, a copy or an XLA op on a device.
struct DeviceWork {
  // Less the ops inside it.
  Picos time = 0;
  EventId id = kNoEvent;
  EventId launch = kNoEvent;
  // The innermost op around its launch. For a graph's replay it is in the capture.
  EventId opEvent = kNoEvent;
  SiteIndex site = kNowhere;
  StepIndex step = kNoStep;
  StringId name = kEmptyString;
  KernelFamily family = KernelFamily::kOther;
  // The FLOPs of the site's cost count once for each call: with this piece of it.
  bool leadsCall = false;
  // Else it is a copy, or an op of a device that has no kernels.
  bool isKernel = false;
  bool usesTensorCores = false;
  bool isReplayed = false;
};

// The time that a host's threads spent at one site in one step. Each instant of a thread is in one.
struct HostStay {
  Picos time = 0;
  SiteIndex site = kNowhere;
  StepIndex step = kNoStep;
  EventId firstEvent = kNoEvent;
  // How often the site's module, its line, its op and its cost were entered.
  uint32_t moduleCalls = 0;
  uint32_t sourceCalls = 0;
  uint32_t opCalls = 0;
  uint32_t costedCalls = 0;
};

// Whose time an event is. Each part is empty where the profile does not say.
struct Owner {
  // For work on a device.
  EventId launch = kNoEvent;
  EventId opEvent = kNoEvent;
  // The innermost, which may be the event itself.
  std::string_view op;
  // The path of modules and scopes, outermost first, with "/" between them.
  std::string_view module;
  // The innermost line of the program's own code.
  std::string_view source;
  KernelFamily family = KernelFamily::kOther;
  bool backward = false;
};

struct HostOwners;

// The owners of a run's events, in four bytes each and a record for each piece of device work.
// `RunModel::owners` gives it, with that host assigned.
class Owners {
 public:
  Owners(Trace& trace, RunModel& model);
  Owners(const Owners&) = delete;
  Owners& operator=(const Owners&) = delete;
  ~Owners();

  // It may pause, and goes on where it stopped.
  void assign(HostId host);
  // Paused work holds times, which a move of the hosts outdates.
  void dropPausedWork();

  // These take constant time or, with several hosts, a search among the tracks.
  [[nodiscard]] Owner of(EventId id) const;
  // None for an event that is no work on a device.
  [[nodiscard]] std::optional<DeviceWork> workOf(EventId id) const;
  // Events of one site and name have the same op, module, source and family.
  [[nodiscard]] SiteIndex siteOf(EventId id) const;
  // The input shapes of its op as they are recorded or, for an XLA op, the shape of its result.
  [[nodiscard]] std::string_view shapesOf(EventId id) const;

  [[nodiscard]] const Sites& sites() const { return sites_; }
  // Stream by stream, each in time order.
  [[nodiscard]] const PagedArray<DeviceWork>& work(HostId host) const;
  [[nodiscard]] const PagedArray<HostStay>& stays(HostId host) const;

 private:
  void walkThreads(HostId host);

  Trace* trace_;
  RunModel* model_;
  Sites sites_;
  // By event: its site or, with `kWorkCell`, its place in its host's work.
  PagedArray<uint32_t> cells_;
  std::vector<HostOwners> hosts_;
};

}  // namespace tracelane
