#include "core/analysis/findings/step_peers.h"

#include <algorithm>
#include <map>
#include <memory>

#include "core/analysis/findings/finding_query.h"
#include "core/analysis/findings/outlier_events.h"
#include "core/analysis/summaries/trend.h"

namespace tracelane {
namespace {

// A slow step exceeds the usual one by this share of it, and by this many spreads between steps.
constexpr double kSlowShare = 0.2;
constexpr double kSlowSpreads = 4.5;
// Few steps give a spread that is often too small, so it is widened by this over their number.
constexpr double kFewStepsAllowance = 6;
// Two steps give no spread to go by, and steps of other sizes only a rough measure.
constexpr double kRoughSlowShare = 0.5;
// A part is abnormal at this many times its usual time, and this many of its own spreads above it.
constexpr double kAbnormalFactor = 3;
constexpr double kAbnormalSpreads = 8;
// An unusual event adds this share of a step. One that other steps have too must also take
// kAbnormalFactor times its usual time, and add as much as a slow step does.
constexpr double kUnusualShare = 0.1;
// Where more of the steps than this have one such event or another, it is the machine's jitter.
constexpr double kJitterShare = 0.2;
constexpr size_t kOrdinarySteps = 5;
// Of the slow steps, the slowest. The others are only listed.
constexpr size_t kMostStepsExamined = 200;
constexpr size_t kMostOutliersChecked = 32;

double sizeOf(const Step& step) {
  return static_cast<double>(
      std::max<int64_t>(1, step.size.tokens.value_or(step.size.requests.value_or(1))));
}

constexpr std::string_view kSizeSql = "max(1, coalesce(tokens, requests, 1))";

class Peers : public std::enable_shared_from_this<Peers> {
 public:
  Peers(FindingContext& context, std::vector<MeasuredStep> steps)
      : context_(context), steps_(std::move(steps)), isSized_(steps_[0].step->size.requests) {
    for (const MeasuredStep& ref : steps_)
      durations_.push_back(static_cast<double>(ref.duration()));
    isRough_.assign(steps_.size(), steps_.size() == 2);
    if (isSized_) {
      expectBySize();
    } else {
      expectByTime();
    }
    std::vector<double> ratios;
    for (size_t i = 0; i < steps_.size(); ++i)
      ratios.push_back(durations_[i] / std::max(1.0, expected_[i]));
    const double widening = 1 + kFewStepsAllowance / static_cast<double>(steps_.size());
    slowShare_ = steps_.size() == 2
                     ? 0
                     : std::max(kSlowShare, kSlowSpreads * widening * robustSpread(ratios));
    for (size_t i = 0; i < steps_.size(); ++i) {
      const double extra = durations_[i] - expected_[i];
      excess_.push_back(
          extra > std::max(slowShare_, isRough_[i] ? kRoughSlowShare : 0) * expected_[i] ? extra
                                                                                         : 0);
    }
    if (steps_.size() > 3) {
      findAbnormal(part::kInput);
      findAbnormal(part::kCommunication);
      // Without a device, idle time is only where the scheduler happened to stop the thread.
      if (context.hostSet.hasStreams()) findAbnormal(part::kIdle);
    }
  }

  void findDelays(std::vector<Delay>& delays) {
    size_t count = 0;
    const std::vector<uint32_t> order = ascendingIndexes(excess_);
    for (auto at = order.rbegin(); at != order.rend() && excess_[*at] > 0; ++at) {
      Delay delay{steps_[*at].step, std::llround(expected_[*at]), std::llround(excess_[*at])};
      delay.examined = ++count <= kMostStepsExamined;
      if (delay.examined) examine(delay, *at);
      delays.push_back(delay);
    }
    if (steps_.size() > 2 && !isSized_) findUnusualEvents(delays);
  }

 private:
  void expectByTime() {
    trend_ = fitTrend(durations_);
    for (size_t i = 0; i < steps_.size(); ++i) {
      expected_.push_back(steps_.size() == 2 ? std::min(durations_[0], durations_[1])
                                             : trend_.at(i));
    }
  }

  [[nodiscard]] double sizeFactor(size_t own, size_t other) const {
    return sizeOf(*steps_[own].step) / sizeOf(*steps_[other].step);
  }

  // The steps nearest in size to the one at this place of `bySize_`.
  std::vector<size_t> neighboursInSize(size_t rank) {
    constexpr size_t kNeighbours = 10;
    constexpr double kLikeSize = 1.25;
    const size_t own = bySize_[rank];
    std::vector<size_t> alike;
    std::vector<size_t> others;
    for (size_t at = rank - std::min(rank, kNeighbours);
         at < std::min(bySize_.size(), rank + kNeighbours + 1); ++at) {
      if (at == rank) continue;
      const double factor = sizeFactor(own, bySize_[at]);
      (factor < kLikeSize && factor * kLikeSize > 1 ? alike : others).push_back(bySize_[at]);
    }
    isRough_[own] = alike.size() < 3;
    if (isRough_[own]) alike.insert(alike.end(), others.begin(), others.end());
    return alike;
  }

  // The median of the steps nearest in size. Work may grow with the square of the tokens, and need
  // not shrink with them, so a step of another size vouches for that much.
  void expectBySize() {
    bySize_ = sortedIndexes(steps_.size(), [&](uint32_t a, uint32_t b) {
      return sizeOf(*steps_[a].step) < sizeOf(*steps_[b].step);
    });
    expected_.resize(steps_.size());
    for (size_t rank = 0; rank < bySize_.size(); ++rank) {
      const size_t own = bySize_[rank];
      std::vector<double> vouched;
      for (const size_t other : neighboursInSize(rank)) {
        const double factor = sizeFactor(own, other);
        vouched.push_back(durations_[other] * std::max(1.0, factor * factor));
      }
      expected_[own] = median(vouched);
    }
  }

  std::string expectedSql(size_t index) {
    std::vector<const Step*> peers;
    if (isSized_) {
      const auto rank = std::find(bySize_.begin(), bySize_.end(), index) - bySize_.begin();
      for (const size_t other : neighboursInSize(static_cast<size_t>(rank)))
        peers.push_back(steps_[other].step);
      return sentence(
          "(SELECT median(duration_ms * max(1, pow({} / {}, 2)))\n    FROM {})",
          {formatFixed(sizeOf(*steps_[index].step), 1), kSizeSql, rowsOf(context_, peers)});
    }
    for (const MeasuredStep& ref : steps_) peers.push_back(ref.step);
    if (trend_.shape == Trend::Shape::kLevel) {
      return sentence("(SELECT {}(duration_ms) FROM {})",
                      {peers.size() == 2 ? "min" : "median", rowsOf(context_, peers)});
    }
    return sentence("(SELECT {}\n    FROM {})",
                    {trendSql(trend_, index), seriesOf(context_, peers)});
  }

  // Noise in the whole step does not hide a part that is far outside its own range.
  void findAbnormal(part::Part which) {
    std::vector<double> times;
    for (const MeasuredStep& ref : steps_)
      times.push_back(static_cast<double>(ref.split->part(which)));
    const double usual = percentile(times, 0.5);
    const double spread = robustSpread(times);
    for (size_t i = 0; i < steps_.size(); ++i) {
      const double extra = times[i] - usual;
      const bool isAbnormal = extra > kSlowShare * expected_[i] &&
                              extra > kAbnormalSpreads * spread &&
                              times[i] > kAbnormalFactor * usual;
      // Time that only moved from one part to another costs nothing.
      if (isAbnormal && excess_[i] == 0 && durations_[i] - expected_[i] > extra / 4)
        excess_[i] = extra;
    }
  }

  // The nearest in time, or for a server in size, that are not slow themselves.
  std::vector<const Step*> ordinaryBeside(size_t index) {
    constexpr size_t kFarthest = 1000;
    const auto place = static_cast<size_t>(
        isSized_ ? std::find(bySize_.begin(), bySize_.end(), index) - bySize_.begin() : index);
    std::vector<const Step*> ordinary;
    for (size_t distance = 1;
         distance < std::min(steps_.size(), kFarthest) && ordinary.size() < kOrdinarySteps;
         ++distance) {
      for (const size_t at : {place - distance, place + distance}) {
        if (at >= steps_.size()) continue;
        const size_t other = isSized_ ? bySize_[at] : at;
        if (excess_[other] == 0 && ordinary.size() < kOrdinarySteps)
          ordinary.push_back(steps_[other].step);
      }
    }
    return ordinary;
  }

  std::vector<const TimeByLabel*> timesOf(const std::vector<const Step*>& steps) {
    std::vector<const TimeByLabel*> times;
    for (const Step* step : steps) times.push_back(&context_.timeByLabel(*step));
    return times;
  }

  void examine(Delay& delay, size_t index) {
    const std::vector<const Step*> ordinary = ordinaryBeside(index);
    delay.cause =
        findCause(context_.roles, context_.timeByLabel(*delay.step), timesOf(ordinary), delay.cost);
    delay.ordinary = ordinary;
    delay.expectedSql = [peers = shared_from_this(), index] { return peers->expectedSql(index); };
  }

  // Whether a label varies among the ordinary steps by far less than `extra`.
  bool isSteady(size_t index, uint64_t key, Picos extra) {
    std::vector<double> times;
    for (const TimeByLabel* ordinary : timesOf(ordinaryBeside(index))) {
      const LabelTime* entry = ordinary->find(key);
      times.push_back(entry != nullptr ? static_cast<double>(entry->total) : 0);
    }
    return times.size() > 2 && kAbnormalSpreads * (percentile(times, 0.8) - percentile(times, 0)) <
                                   static_cast<double>(extra);
  }

  void findUnusualEvents(std::vector<Delay>& delays) {
    const double typical = median(durations_);
    const Picos least = 1 + std::llround(kUnusualShare * typical);
    const Picos slowExtra = std::llround(slowShare_ * typical);
    // New work is what a step has to tell, whatever else in it took longer.
    std::vector<bool> hasNewWork(steps_.size());
    std::map<size_t, Delay> stretched;
    size_t checked = 0;
    for (const OutlierEvent& outlier : findOutlierEvents(context_, steps_, least)) {
      const size_t index = outlier.place;
      if (excess_[index] > 0 || hasNewWork[index]) continue;
      if (++checked > kMostOutliersChecked) break;
      const Picos usual = usualTime(timesOf(ordinaryBeside(index)), outlier.key);
      const Picos needed = usual == 0 ? least
                           : isSteady(index, outlier.key, outlier.time - usual)
                               ? std::llround(kSlowShare * typical)
                               : slowExtra;
      if (outlier.time - usual < needed ||
          toMillis(outlier.time) < kAbnormalFactor * toMillis(usual))
        continue;
      Delay delay{.step = steps_[index].step,
                  .expected = std::llround(expected_[index]),
                  .cost = std::min(outlier.time - usual, steps_[index].duration()),
                  .slow = false};
      examine(delay, index);
      const Cause& cause = delay.cause;
      if (!cause || isWaiting(cause.entry->activity) || !cause.entry->foreground) continue;
      const bool isNew = cause.usual == 0;
      if (!isNew && cause.extra() < needed) continue;
      delay.slow = durations_[index] - expected_[index] >
                   std::max(kSlowShare * typical, static_cast<double>(cause.extra()) / 2);

      delay.cost = delay.slow ? cause.extra() : std::min(cause.extra(), delay.expected);
      if (isNew) {
        hasNewWork[index] = true;

        delays.push_back(delay);
      } else {
        stretched.try_emplace(index, delay);
      }
    }
    const double most = std::max(1.0, kJitterShare * static_cast<double>(steps_.size()));
    if (static_cast<double>(stretched.size()) > most) return;
    for (const auto& [index, delay] : stretched) {
      if (!hasNewWork[index]) delays.push_back(delay);
    }
  }

  FindingContext& context_;
  std::vector<MeasuredStep> steps_;
  bool isSized_;
  Trend trend_;
  std::vector<uint32_t> bySize_;
  // These have an entry for each step. The excess is 0 for one that is not slow.
  std::vector<double> durations_;
  std::vector<double> expected_;
  std::vector<bool> isRough_;
  std::vector<double> excess_;
  double slowShare_;
};

}  // namespace

void findDelays(FindingContext& context, std::vector<MeasuredStep> steps,
                std::vector<Delay>& delays) {
  std::erase_if(steps, [&](const MeasuredStep& ref) {
    return ref.lostKernels || context.isClaimed(ref.step->host, ref.step->window);
  });
  if (steps.size() > 1) std::make_shared<Peers>(context, std::move(steps))->findDelays(delays);
}

}  // namespace tracelane
