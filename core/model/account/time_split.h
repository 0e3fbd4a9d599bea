#pragma once

// Shares out a host's time among activities. Where several run at once, the highest in rank wins.

#include <array>
#include <span>
#include <vector>

#include "core/dialects/activity.h"
#include "core/model/steps/step.h"

namespace tracelane {

// Tracelane's own account of a step.
namespace part {
enum Part : uint8_t { kInput, kCompute, kCommunication, kLaunch, kCompilation, kIdle, kCount };
constexpr std::array<const char*, kCount> kNames = {"input",  "compute",     "communication",
                                                    "launch", "compilation", "idle"};
constexpr std::array<const char*, kCount> kPhrases = {"waiting for input",     "compute",
                                                      "exposed communication", "launch overhead",
                                                      "compilation",           "idle time"};
}  // namespace part

struct TimeSplit {
  // They add up to the whole.
  std::array<Picos, part::kCount> parts{};

  Picos deviceBusy = 0;
  Picos anyBusy = 0;
  // The host waits for the device.
  Picos inSync = 0;
  // The device has run dry during such a wait, and neither input nor compilation explains it.
  Picos idleAfterSync = 0;
  int64_t syncCount = 0;

  void add(const TimeSplit& other, int64_t factor = 1);
  void scale(double factor);
  [[nodiscard]] Picos duration() const;
};

// Takes the starts and ends of activities, a bounded piece of time after another.
class TimeSplitter {
 public:
  // The time since the piece's start, then the activity, then 1 for a start.
  using Edge = uint64_t;
  static constexpr int kEdgeCodeBits = 6;
  static constexpr Picos kLongestPiece = Picos{1} << 56;
  static constexpr size_t kGapsKept = 5;

  static Edge edge(Picos sincePieceStart, Activity activity, bool starts) {
    return static_cast<Edge>(sincePieceStart) << kEdgeCodeBits | static_cast<Edge>(activity) << 1 |
           static_cast<Edge>(starts);
  }

  TimeSplitter(const HostSteps& steps, bool hasDevice, Picos start);

  // Edges of the current piece, in time order. Empties `run`.
  void addRun(std::vector<Edge>& run);
  [[nodiscard]] size_t pendingEdges() const { return edges_.size(); }
  // Where asked, also lists the times at which a device computes.
  void endPiece(TimeRange piece, std::vector<TimeRange>* computing);

  [[nodiscard]] TimeSplit total() const;
  std::vector<TimeSplit> takeSteps() { return std::move(steps_); }
  std::vector<Picos> takeCommunicationBefore() { return std::move(communicationBefore_); }
  // The longest times between a device's first and last work in which no device works.
  [[nodiscard]] const std::vector<TimeRange>& gaps() const { return gaps_; }

 private:
  struct Rank {
    Activity activity;
    uint8_t bucket;
  };

  // One order of precedence, with the time that each activity has won under it.
  struct Ranking {
    void init(std::span<const Rank> order);

    std::span<const Rank> ranks;
    std::array<uint32_t, kActivityCount> bit{};
    // Always holds the bit after the last rank, which stands for "nothing runs".
    uint32_t active = 0;
    std::array<Picos, kActivityCount + 1> won{};
  };

  struct Mark {
    Picos time;
    StepIndex step;
    int64_t sign;
  };

  void mergeLastRuns();
  void passMarksUpTo(Picos time);
  void advanceTo(Picos time);
  void toggle(Activity activity);
  void keepGap(TimeRange gap);

  std::vector<Edge> edges_;
  std::vector<Edge> scratch_;
  std::vector<size_t> runStarts_;

  Ranking parts_;

  std::array<int32_t, kActivityCount> depth_{};
  // A bit for each activity that runs.
  uint32_t running_ = 0;
  bool drained_ = false;
  Picos now_;
  Picos deviceIdleSince_ = kForever;
  TimeSplit extras_;

  std::vector<Mark> marks_;
  size_t nextMark_ = 0;
  std::vector<TimeSplit> steps_;
  std::vector<Picos> communicationBefore_;
  std::vector<TimeRange> gaps_;
};

}  // namespace tracelane
