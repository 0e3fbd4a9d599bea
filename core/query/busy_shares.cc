#include "core/query/busy_shares.h"

#include <algorithm>

namespace tracelane {
namespace {

class Strip {
 public:
  Strip(Picos duration, uint32_t partCount)
      : partsPerPico_(partCount / static_cast<double>(duration)), changes_(partCount + 2) {}

  void addRow(const Track& track, size_t level, size_t from, size_t to) {
    const Summary* nodes = track.rows[0].levels()[level].data();
    for (const Summary* node = nodes + from; node != nodes + to; ++node) {
      const Picos span = node->lastEnd - node->firstStart;
      if (node->totalDuration == 0) continue;
      if (static_cast<double>(span) * partsPerPico_ <= 1) {
        add(node->firstStart + track.shift, span,
            static_cast<double>(node->totalDuration) / static_cast<double>(span));
      } else if (level > 0) {
        addRow(track, level - 1, node->firstChild, node[1].firstChild);
      } else {
        const Block block(*node);
        for (uint32_t i = 0; i < block.size(); ++i)
          add(block.start(i) + track.shift, block.duration(i), 1);
      }
    }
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
  void add(Picos start, Picos duration, double share) {
    change(start, share);
    change(start + duration, -share);
  }

  // Records a step in the level, so that a long slice costs no more than a short one.
  void change(Picos time, double by) {
    const double position = std::clamp(static_cast<double>(time) * partsPerPico_, 0.0,
                                       static_cast<double>(changes_.size() - 2));
    const auto part = static_cast<size_t>(position);
    const double before = position - static_cast<double>(part);
    changes_[part] += by * (1 - before);
    changes_[part + 1] += by * before;
  }

  double partsPerPico_;
  std::vector<double> changes_;
};

}  // namespace

std::vector<double> busyShares(const Trace& trace, uint32_t partCount) {
  Strip strip(std::max<Picos>(trace.duration(), 1), partCount);
  size_t trackCount = 0;
  for (const Track& track : trace.tracks()) {
    if (track.derived || track.kind != TrackKind::kSlices || track.rows.empty()) continue;
    const auto& levels = track.rows[0].levels();
    strip.addRow(track, levels.size() - 1, 0, levels.back().size() - 1);
    ++trackCount;
  }
  return strip.shares(std::max<size_t>(trackCount, 1));
}

}  // namespace tracelane
