#include "core/query/distribution.h"

#include <algorithm>
#include <cmath>

#include "core/query/row_scan.h"
#include "core/store/timings.h"

namespace tracelane {
namespace {

constexpr size_t kBinCount = 40;
constexpr size_t kSlowestCount = 20;

struct Instance {
  Picos duration;
  EventId id;
};

bool isSlower(const Instance& a, const Instance& b) {
  return a.duration != b.duration ? a.duration > b.duration : a.id < b.id;
}

std::vector<DurationBin> emptyBins(double lowPs, double highPs) {
  std::vector<DurationBin> bins;
  const double ratio = std::pow(highPs / lowPs, 1.0 / kBinCount);
  for (double from = lowPs; bins.size() < kBinCount; from *= ratio) {
    bins.push_back({from, from * ratio});
  }
  bins.back().toPs = highPs;
  return bins;
}

// One scan finds the extremes, which give the bins' edges, and a second fills the bins.
class DistributionJob {
 public:
  DistributionJob(const Trace& trace, std::string_view name, const Scope& scope)
      : trace_(&trace),
        name_(trace.strings.find(name)),
        extremesScan_(timedTracksIn(trace, scope), scope.range),
        binsScan_(extremesScan_) {}

  Distribution run() {
    forEachInstance(extremesScan_, [this](const Instance& instance) { observe(instance); });
    if (slowest_.empty()) return result_;
    const auto high = static_cast<double>(slowest_[0].duration);
    const double low = std::min(high, static_cast<double>(shortest_));
    if (low == high) {
      result_.bins = {{low, high, result_.count}};
    } else {
      if (result_.bins.empty()) result_.bins = emptyBins(low, high);
      forEachInstance(binsScan_, [this](const Instance& instance) { count(instance.duration); });
    }
    for (const Instance& instance : slowest_) result_.slowest.push_back(instance.id);
    return result_;
  }

 private:
  template <class Visit>
  void forEachInstance(RowScan& scan, Visit visit) const {
    scan.run([&](const Track& track, uint32_t row, IndexRange indexes) {
      forEachTiming(track.rows[row], indexes, [&](const EventTiming& event) {
        if (trace_->types.name(event.type()) != name_) return;
        visit(Instance{event.duration(), track.firstIdOfRow[row] + event.index()});
      });
    });
  }

  void observe(const Instance& instance) {
    ++result_.count;
    if (instance.duration > 0) shortest_ = std::min(shortest_, instance.duration);
    if (slowest_.size() == kSlowestCount && isSlower(slowest_.back(), instance)) return;
    slowest_.insert(std::upper_bound(slowest_.begin(), slowest_.end(), instance, isSlower),
                    instance);
    if (slowest_.size() > kSlowestCount) slowest_.pop_back();
  }

  void count(Picos duration) {
    const auto isBelow = [&](const DurationBin& bin) {
      return bin.toPs <= static_cast<double>(duration);
    };
    const auto bin = std::partition_point(result_.bins.begin(), result_.bins.end() - 1, isBelow);
    ++bin->count;
  }

  const Trace* trace_;
  StringId name_;
  RowScan extremesScan_;
  RowScan binsScan_;
  Picos shortest_ = kForever;
  std::vector<Instance> slowest_;
  Distribution result_;
};

}  // namespace

Distribution distribution(const Trace& trace, std::string_view name, const Scope& scope,
                          Checkpoint* checkpoint) {
  return resumeOrStart<DistributionJob>(checkpoint, trace, name, scope)->run();
}

}  // namespace tracelane
