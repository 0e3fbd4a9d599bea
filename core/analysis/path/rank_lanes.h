#pragma once

#include <vector>

#include "core/analysis/path/step_graph.h"

namespace tracelane {

// A thread or a stream in one step: moments that follow each other, and a link from each to the
// next.
struct Lane {
  [[nodiscard]] LinkIndex linkFrom(Moment moment) const { return firstLink + (moment - entry); }
  // The last at or before a time, or else the entry.
  [[nodiscard]] Moment momentAt(const StepGraph& graph, Picos time) const;

  const Track* track;
  Moment entry;
  Moment exit;
  LinkIndex firstLink;
};

// A call into a device's runtime.
struct RuntimeCall {
  EventRef event;
  uint64_t key;
  Moment start;
  Moment end;
  // The link that ends it.
  LinkIndex lastLink;
  ScopeIndex around;
  // The first work that it launched, or kNoMoment.
  Moment work = kNoMoment;
};

struct StreamWork {
  // It ends at the next moment.
  Moment start;
  // Null where the step does not show its launch.
  const RuntimeCall* call;
  // Never less than that of the work before it.
  Picos launchedAt;
};

struct StreamLane : Lane {
  // The last work that was launched before a time, or null.
  [[nodiscard]] const StreamWork* launchedBefore(Picos time) const;

  DeviceIndex device;
  std::vector<StreamWork> work;
};

// What a profiler recorded of a call's wait.
struct WaitRecord {
  uint64_t callKey;
  const StreamLane* waiting;
  const StreamLane* awaited;
  // The call that marked the place in the awaited stream.
  std::optional<uint64_t> markKey;
};

// The lanes of one rank, which it adds to the graph. Nothing ties them to each other yet.
class RankLanes {
 public:
  // `index` is kNoStep for a `step` that stands for a whole profile.
  RankLanes(StepGraph& stepGraph, RunModel& model, const Step& ownStep, StepIndex index);
  // Its members point at each other.
  RankLanes(const RankLanes&) = delete;
  RankLanes& operator=(const RankLanes&) = delete;

  [[nodiscard]] const RuntimeCall* callOf(uint64_t key) const;

  StepGraph& graph;
  const Trace& trace;
  const Roles& roles;
  const Step& step;
  // The thread of the step's marker. Steps that are read off a device have none.
  std::optional<Lane> home;
  Picos markerEnd = 0;
  std::vector<Lane> helpers;
  std::vector<StreamLane> streams;
  // By start.
  std::vector<RuntimeCall> calls;
  std::vector<WaitRecord> waitRecords;
  // When an optimizer began, which needs all gradients.
  std::vector<Picos> updateStarts;

 private:
  class ThreadReader;

  [[nodiscard]] bool isOwn(const Event& event) const;
  [[nodiscard]] const Track* findHome() const;
  void readStream(const Track& track);
  void readWaitRecords(const Track& track);
  [[nodiscard]] const StreamLane* streamNamed(const Track& beside, ArgValue id) const;

  LaneSources sources_;
  StepIndex index_;
  // From the step's marker to the next one.
  TimeRange onHost_;
  // All that the step may have work in.
  TimeRange reach_;
  KeyTable callIndex_;
};

}  // namespace tracelane
