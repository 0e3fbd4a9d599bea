#include "core/analysis/summaries/op_tree.h"

#include "core/base/error.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

// Scopes beyond this depth stay together, which bounds the recursion.
constexpr size_t kMaxLevels = 64;

std::vector<std::string> groupsOf(const Trace& trace, const OpRow& op, OpGrouping grouping) {
  std::vector<std::string> groups;
  const std::string program = op.origin.programLabel();
  if (grouping != OpGrouping::kCategory && !program.empty()) groups.push_back(program);
  if (grouping == OpGrouping::kProvenance) {
    for (std::string_view rest = op.name; !rest.empty() && groups.size() < kMaxLevels;) {
      groups.emplace_back(takePart(rest, "/"));
    }
    return groups;
  }
  groups.emplace_back(op.category);
  const std::string_view original = fieldOf(trace, op.example, Field::kOriginalInstruction).text();
  if (!original.empty()) groups.push_back(std::string(original) + " and its duplicates");
  return groups;
}

}  // namespace

OpGrouping opGroupingNamed(std::string_view name) {
  if (name.empty() || name == "program") return OpGrouping::kProgram;
  if (name == "category") return OpGrouping::kCategory;
  if (name == "provenance") return OpGrouping::kProvenance;
  throw invalidArgument("Ops are grouped by program, category or provenance.");
}

std::vector<OpNode> buildOpTree(HostSet& hostSet, OpGrouping grouping) {
  std::vector<OpNode> nodes(1);
  const auto addChild = [&](uint32_t parent, std::string_view name) {
    const auto child = static_cast<uint32_t>(nodes.size());
    nodes.emplace_back().name = name;
    nodes[parent].children.push_back(child);
    return child;
  };
  const OpTable& ops = hostSet.ops();
  const bool onDevice = ops.hasDeviceOps();
  KeyTable index;
  for (const OpRow& op : ops.instructions) {
    if (op.onDevice != onDevice) continue;
    OpSums sums = op;
    sums.total = op.self;
    nodes[0].add(sums);
    uint32_t parent = 0;
    for (const std::string& group : groupsOf(hostSet.trace(), op, grouping)) {
      const uint64_t key = mixHash(hashBytes(group), parent);
      if (index.slot(key) == nullptr) index.add(key, addChild(parent, group));
      parent = index.find(key);
      nodes[parent].add(sums);
    }
    OpNode& leaf = nodes[addChild(parent, op.instruction)];
    leaf.add(sums);
    leaf.op = &op;
  }
  for (OpNode& node : nodes) {
    sortBy(node.children, [&](uint32_t child) { return -nodes[child].total; });
  }
  return nodes;
}

}  // namespace tracelane
