#include "core/query/flame_graph.h"

#include <unordered_map>

#include "core/query/self_times.h"

namespace tracelane {

std::vector<FlameNode> flameGraph(const Trace& trace, const Scope& scope) {
  constexpr int32_t kOutside = -1;
  std::vector<FlameNode> nodes;
  std::unordered_map<uint64_t, int32_t> nodeOfPath;
  // Most types recur under one parent, which saves the look-up.
  std::vector<int32_t> lastNodeOfType(trace.types.size(), kOutside);
  const auto at = [&](int32_t index) -> FlameNode& { return nodes[static_cast<size_t>(index)]; };
  const auto nodeFor = [&](int32_t parent, TypeId type) {
    int32_t& last = lastNodeOfType[type];
    if (last != kOutside && at(last).parent == parent) return last;
    const StringId name = trace.types.name(type);
    const uint64_t path = uint64_t{static_cast<uint32_t>(parent)} << 32 | name;
    const auto [entry, added] = nodeOfPath.try_emplace(path, static_cast<int32_t>(nodes.size()));
    if (added) nodes.push_back({name, parent});
    return last = entry->second;
  };

  for (const Track* track : timedTracksIn(trace, scope)) {
    std::vector<int32_t> open(track->rows.size());
    walkNesting(trace, *track, widenedToWholeEvents(trace, *track, scope.range),
                [&](const Event& event, size_t depth, Picos taken) {
                  const int32_t parent = depth > 0 ? open[depth - 1] : kOutside;
                  if (parent != kOutside) at(parent).selfPs -= static_cast<double>(taken);
                  open[depth] = kOutside;
                  if (!scope.range.meets(event.start, event.end())) return;
                  FlameNode& node = at(open[depth] = nodeFor(parent, event.type));
                  ++node.count;
                  node.totalPs += static_cast<double>(event.duration);
                  node.selfPs += static_cast<double>(event.duration);
                });
  }
  return nodes;
}

}  // namespace tracelane
