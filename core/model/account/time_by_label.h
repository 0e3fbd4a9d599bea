#pragma once

#include <vector>

#include "core/model/run_model.h"

namespace tracelane {

// The time that the events of one label take within a range.
struct LabelTime {
  StringId label = kEmptyString;
  bool onDevice = false;
  // False for background work, which only the clock ties to the steps.
  bool foreground = false;
  Activity activity = Activity::kNone;
  // An event inside another of its label counts once.
  Picos total = 0;
  Picos self = 0;
  // The one with the most time in the range.
  EventRef longest;
  Picos longestTime = 0;

  [[nodiscard]] uint64_t key() const { return uint64_t{label} * 2 + (onDevice ? 1 : 0); }
};

// What ran on one host within a range of time, by label. Step markers are left out.
class TimeByLabel {
 public:
  TimeByLabel(RunModel& model, HostId host, TimeRange range);
  // What the threads did during the step's marker, and the work that they launched in it, whenever
  // it ran. Of one device, or of all.
  TimeByLabel(RunModel& model, const Step& step, DeviceIndex device = kNoDevice);

  [[nodiscard]] TimeRange range() const { return range_; }
  [[nodiscard]] const std::vector<LabelTime>& labels() const { return labels_; }
  // Null for a label that is absent.
  [[nodiscard]] const LabelTime* find(uint64_t key) const;

 private:
  // With a step, only that step's events.
  void addTrack(RunModel& model, const Track& track, TimeRange range, StepIndex step);

  TimeRange range_;
  KeyTable index_;
  std::vector<LabelTime> labels_;
  // For each label: the track on which it last ran, and until when.
  struct Cover {
    TrackId track = 0;
    Picos until = -kForever;
  };
  std::vector<Cover> covers_;
};

}  // namespace tracelane
