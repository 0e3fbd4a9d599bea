#pragma once

#include <functional>
#include <optional>

#include "core/analysis/findings/finding_context.h"
#include "core/analysis/summaries/utilisation.h"

namespace tracelane {

// The work of one rank's devices in a few typical steps.
class DeviceSample {
 public:
  struct Piece {
    DeviceWork work;
    EventRef event;
    TrackId track;
    DeviceIndex device;
    // With no other kernel beside it, so that the step would gain by it.
    Picos alone = 0;
    // An earlier finding has explained it.
    bool isClaimed = false;
  };
  using Pieces = std::vector<Piece*>;

  // The first rank with a device. Its owners must have been asked for, since a finder cannot pause.
  static std::optional<HostId> hostOf(const HostSet& allHosts);

  DeviceSample(FindingContext& context, const Subject& sampled, HostId sampledHost);

  const Subject& subject;
  const HostId host;
  const Hardware& hardware;
  const Owners& owners;
  // Stream by stream, in time order. Collectives and copies that compute can hide are left out.
  std::vector<Piece> pieces;
  // By CostIndex.
  std::vector<CostUse> costUses;

  // Whether quicker kernels would make the step quicker.
  [[nodiscard]] bool deviceLimits() const;
  [[nodiscard]] const Site& siteOf(const Piece& piece) const {
    return owners.sites()[piece.work.site];
  }
  Pieces unclaimed(const std::function<bool(const Piece&)>& wanted);
  // From a sum over the sample to one device in one step.
  [[nodiscard]] Picos perStep(PicoSum sum) const { return std::llround(sum / deviceSteps_); }
  [[nodiscard]] double deviceSteps() const { return deviceSteps_; }
  [[nodiscard]] size_t countPerStep(size_t count) const;
  [[nodiscard]] Picos timeOf(const Pieces& some) const;

  // Starts a finding about these pieces, and claims them. `gain` is what a step could win.
  // `condition` picks them from the table `device_sample`, apart from earlier claims.
  Finding& report(std::string_view code, const Pieces& some, std::string_view condition,
                  std::optional<Picos> gain);
  // Adds the costliest kernels among them as evidence, each with a remark on its longest run.
  void listKernels(Finding& finding, const Pieces& some,
                   const std::function<std::string(const Piece&)>& remark = {}) const;
  // " in "Block_0/Linear_2"", or its line of code, or nothing.
  [[nodiscard]] std::string placeOf(const Piece& piece) const;

 private:
  void measureOverlaps();

  FindingContext* context_;
  double deviceSteps_ = 1;
  std::string unclaimedSql_;
};

}  // namespace tracelane
