#include "core/query/busy_shares.h"

#include <algorithm>

#include "core/store/timings.h"

namespace tracelane {
namespace {

class Strip {
 public:
  Strip(Picos duration, uint32_t partCount)
      : partWidth_(duration / std::max(partCount, 1U)),
        partsPerPico_(partCount / static_cast<double>(duration)),
        changes_(partCount + 2) {}

  void addTopRow(const Track& track) {
    forEachBusyStretch(track.rows[0], partWidth_, [&](const BusyStretch& stretch) {
      const Picos start = stretch.start + track.shift;
      change(start, stretch.busyShare);
      change(start + stretch.duration, -stretch.busyShare);
    });
  }

  [[nodiscard]] std::vector<double> shares(size_t trackCount) const {
    std::vector<double> result;
    double level = 0;
    for (size_t part = 0; part + 2 < changes_.size(); ++part) {
      level += changes_[part];
      result.push_back(std::clamp(level / static_cast<double>(trackCount), 0.0, 1.0));
    }
    return result;
  }

 private:
  // Records a step in the level, so that a long slice costs no more than a short one.
  void change(Picos time, double by) {
    const double position = std::clamp(static_cast<double>(time) * partsPerPico_, 0.0,
                                       static_cast<double>(changes_.size() - 2));
    const auto part = static_cast<size_t>(position);
    const double before = position - static_cast<double>(part);
    changes_[part] += by * (1 - before);
    changes_[part + 1] += by * before;
  }

  Picos partWidth_;
  double partsPerPico_;
  std::vector<double> changes_;
};

}  // namespace

std::vector<double> busyShares(const Trace& trace, uint32_t partCount) {
  Strip strip(std::max<Picos>(trace.duration(), 1), partCount);
  size_t trackCount = 0;
  for (const Track& track : trace.tracks()) {
    if (track.derived || track.kind != TrackKind::kSlices || track.rows.empty()) continue;
    strip.addTopRow(track);
    ++trackCount;
  }
  return strip.shares(std::max<size_t>(trackCount, 1));
}

}  // namespace tracelane
