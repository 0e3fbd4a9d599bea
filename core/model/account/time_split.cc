#include "core/model/account/time_split.h"

#include <algorithm>
#include <bit>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

using A = Activity;

constexpr uint32_t bitOf(Activity activity) { return 1U << static_cast<unsigned>(activity); }

constexpr uint32_t kDeviceBits = bitOf(A::kXlaOp) - 1;
constexpr uint32_t kComputeBits = bitOf(A::kCompute);
constexpr uint32_t kExplainsIdleBits = bitOf(A::kInput) | bitOf(A::kCompile);

}  // namespace

void TimeSplit::add(const TimeSplit& other, int64_t factor) {
  for (size_t i = 0; i < parts.size(); ++i) parts[i] += factor * other.parts[i];
  deviceBusy += factor * other.deviceBusy;
  anyBusy += factor * other.anyBusy;
  inSync += factor * other.inSync;
  idleAfterSync += factor * other.idleAfterSync;
  syncCount += factor * other.syncCount;
}

void TimeSplit::scale(double factor) {
  const auto apply = [factor](int64_t& value) {
    value = std::llround(static_cast<double>(value) * factor);
  };
  std::for_each(parts.begin(), parts.end(), apply);
  for (int64_t* value : {&deviceBusy, &anyBusy, &inSync, &idleAfterSync, &syncCount}) apply(*value);
}

Picos TimeSplit::duration() const {
  Picos sum = 0;
  for (const Picos time : parts) sum += time;
  return sum;
}

void TimeSplitter::Ranking::init(std::span<const Rank> order) {
  ranks = order;
  for (size_t i = 0; i < order.size(); ++i) bit[static_cast<size_t>(order[i].activity)] = 1U << i;
  active = 1U << order.size();
}

TimeSplitter::TimeSplitter(const HostSteps& steps, bool hasDevice, Picos start)
    : now_(start), steps_(steps.steps.size()), communicationBefore_(steps.steps.size()) {
  // With a device, the host's time counts only while the device waits for it.
  static constexpr auto kPartsWithDevice = std::to_array<Rank>({
      {A::kCompute, part::kCompute},
      {A::kCollective, part::kCommunication},
      {A::kCopyIn, part::kInput},
      {A::kCopyOut, part::kCompute},
      {A::kCopyWithin, part::kCompute},
      {A::kCompile, part::kCompilation},
      {A::kInput, part::kInput},
      {A::kHostCopyIn, part::kInput},
      {A::kHostCollective, part::kCommunication},
      {A::kXlaOp, part::kCompute},
      {A::kSync, part::kIdle},
      {A::kLaunch, part::kLaunch},
      {A::kOp, part::kLaunch},
  });
  static constexpr auto kPartsOnCpu = std::to_array<Rank>({
      {A::kXlaOp, part::kCompute},
      {A::kCompile, part::kCompilation},
      {A::kInput, part::kInput},
      {A::kHostCopyIn, part::kInput},
      {A::kOp, part::kCompute},
      {A::kHostCollective, part::kCommunication},
      {A::kLaunch, part::kLaunch},
      {A::kSync, part::kCompute},
      {A::kHostOther, part::kCompute},
  });
  parts_.init(hasDevice ? std::span<const Rank>(kPartsWithDevice) : kPartsOnCpu);
  for (StepIndex i = 0; i < steps.steps.size(); ++i) {
    marks_.push_back({steps.steps[i].window.start, i, -1});
    marks_.push_back({steps.steps[i].window.end, i, 1});
  }
  sortBy(marks_, [](const Mark& mark) { return mark.time; });
  marks_.push_back({INT64_MAX, kNoStep, 0});
}

void TimeSplitter::mergeLastRuns() {
  const size_t middle = runStarts_.back();
  runStarts_.pop_back();
  // Merging from the back needs a copy of only the later, shorter run.
  scratch_.assign(edges_.begin() + static_cast<ptrdiff_t>(middle), edges_.end());
  Edge* const first = edges_.data() + runStarts_.back();
  Edge* left = edges_.data() + middle;
  Edge* out = edges_.data() + edges_.size();
  const Edge* right = scratch_.data() + scratch_.size();
  while (right != scratch_.data() && left != first) {
    const bool fromLeft = left[-1] > right[-1];
    *--out = fromLeft ? left[-1] : right[-1];
    left -= static_cast<int>(fromLeft);
    right -= static_cast<int>(!fromLeft);
  }
  std::copy(static_cast<const Edge*>(scratch_.data()), right, first);
}

void TimeSplitter::addRun(std::vector<Edge>& run) {
  runStarts_.push_back(edges_.size());
  edges_.insert(edges_.end(), run.begin(), run.end());
  run.clear();
  while (runStarts_.size() > 1 && 2 * (edges_.size() - runStarts_.back()) >=
                                      runStarts_.back() - runStarts_[runStarts_.size() - 2]) {
    mergeLastRuns();
  }
}

inline void TimeSplitter::advanceTo(Picos time) {
  const Picos elapsed = time - now_;
  now_ = time;
  parts_.won[std::countr_zero(parts_.active)] += elapsed;
  extras_.anyBusy += running_ != 0 ? elapsed : 0;
  extras_.deviceBusy += (running_ & kDeviceBits) != 0 ? elapsed : 0;
  if ((running_ & bitOf(A::kSync)) != 0) extras_.inSync += elapsed;
  if (drained_ && (running_ & kExplainsIdleBits) == 0) extras_.idleAfterSync += elapsed;
}

void TimeSplitter::passMarksUpTo(Picos time) {
  for (; marks_[nextMark_].time <= time; ++nextMark_) {
    const Mark& mark = marks_[nextMark_];
    advanceTo(mark.time);
    const TimeSplit soFar = total();
    steps_[mark.step].add(soFar, mark.sign);
    if (mark.sign < 0) communicationBefore_[mark.step] = soFar.parts[part::kCommunication];
  }
}

void TimeSplitter::keepGap(TimeRange gap) {
  auto place = gaps_.end();
  while (place != gaps_.begin() && place[-1].duration() < gap.duration()) --place;
  gaps_.insert(place, gap);
  if (gaps_.size() > kGapsKept) gaps_.pop_back();
}

inline void TimeSplitter::toggle(Activity activity) {
  const bool deviceWasBusy = (running_ & kDeviceBits) != 0;
  running_ ^= bitOf(activity);
  parts_.active ^= parts_.bit[static_cast<size_t>(activity)];
  const bool syncing = (running_ & bitOf(A::kSync)) != 0;
  if (activity == A::kSync && syncing) ++extras_.syncCount;
  if (deviceWasBusy == ((running_ & kDeviceBits) != 0)) return;
  drained_ = deviceWasBusy && syncing;
  if (deviceWasBusy) {
    deviceIdleSince_ = now_;
  } else if (now_ > deviceIdleSince_ &&
             (gaps_.size() < kGapsKept || now_ - deviceIdleSince_ > gaps_.back().duration())) {
    keepGap({deviceIdleSince_, now_});
  }
}

void TimeSplitter::endPiece(TimeRange piece, std::vector<TimeRange>* computing) {
  while (runStarts_.size() > 1) mergeLastRuns();
  passMarksUpTo(piece.start);
  advanceTo(piece.start);
  const auto reach = [&](Picos time) __attribute__((always_inline)) {
    if (computing != nullptr && (running_ & kComputeBits) != 0) computing->push_back({now_, time});
    if (marks_[nextMark_].time <= time) passMarksUpTo(time);
    advanceTo(time);
  };
  for (const Edge edge : edges_) {
    reach(piece.start + static_cast<Picos>(edge >> kEdgeCodeBits));
    const size_t activity = (edge & ((1U << kEdgeCodeBits) - 1)) >> 1;
    const auto starts = static_cast<int32_t>(edge & 1);
    depth_[activity] += 2 * starts - 1;
    if (depth_[activity] == starts) toggle(static_cast<Activity>(activity));
  }
  reach(piece.end);
  edges_.clear();
  runStarts_.clear();
}

TimeSplit TimeSplitter::total() const {
  TimeSplit split = extras_;
  for (size_t i = 0; i < parts_.ranks.size(); ++i) {
    split.parts[parts_.ranks[i].bucket] += parts_.won[i];
  }
  split.parts[part::kIdle] += parts_.won[parts_.ranks.size()];
  return split;
}

}  // namespace tracelane
