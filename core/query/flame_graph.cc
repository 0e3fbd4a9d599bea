#include "core/query/flame_graph.h"

#include <unordered_map>

#include "core/query/self_times.h"

namespace tracelane {
namespace {

constexpr int32_t kOutside = -1;

class FlameGraphJob {
 public:
  FlameGraphJob(const Trace& trace, const Scope& scope)
      : trace_(&trace),
        range_(scope.range),
        scan_(trace, timedTracksIn(trace, scope), scope.range),
        openNodes_(scan_.depthBound()),
        lastNodeOfType_(trace.types.size(), kOutside) {}

  std::vector<FlameNode> run() {
    scan_.run([this](const Event& event, size_t depth, Picos taken) { add(event, depth, taken); });
    return std::move(nodes_);
  }

 private:
  void add(const Event& event, size_t depth, Picos takenFromParent) {
    const int32_t parent = depth > 0 ? openNodes_[depth - 1] : kOutside;
    if (parent != kOutside) at(parent).selfPs -= static_cast<double>(takenFromParent);
    openNodes_[depth] = kOutside;
    if (!range_.meets(event.start, event.end())) return;
    openNodes_[depth] = nodeFor(parent, event.type);
    FlameNode& node = at(openNodes_[depth]);
    ++node.count;
    node.totalPs += static_cast<double>(event.duration);
    node.selfPs += static_cast<double>(event.duration);
  }

  int32_t nodeFor(int32_t parent, TypeId type) {
    int32_t& last = lastNodeOfType_[type];
    if (last != kOutside && at(last).parent == parent) return last;
    const StringId name = trace_->types.name(type);
    const uint64_t path = uint64_t{static_cast<uint32_t>(parent)} << 32 | name;
    const auto [entry, added] = nodeOfPath_.try_emplace(path, static_cast<int32_t>(nodes_.size()));
    if (added) nodes_.push_back({name, parent});
    last = entry->second;
    return last;
  }

  FlameNode& at(int32_t index) { return nodes_[static_cast<size_t>(index)]; }

  const Trace* trace_;
  TimeRange range_;
  NestingScan scan_;
  std::vector<FlameNode> nodes_;
  // By depth, the node of the event around the current one.
  std::vector<int32_t> openNodes_;
  std::unordered_map<uint64_t, int32_t> nodeOfPath_;
  // Most types recur under one parent, which saves the look-up.
  std::vector<int32_t> lastNodeOfType_;
};

}  // namespace

std::vector<FlameNode> flameGraph(const Trace& trace, const Scope& scope, Checkpoint* checkpoint) {
  return resumeOrStart<FlameGraphJob>(checkpoint, trace, scope)->run();
}

}  // namespace tracelane
