#include <algorithm>

#include "core/base/error.h"
#include "core/base/ordering.h"
#include "core/model/ops/instruction_text.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

// Scopes beyond this depth stay together, which bounds the recursion.
constexpr size_t kMaxLevels = 64;

struct Node : OpSums {
  std::string name;
  // Null for a group.
  const OpRow* op = nullptr;
  std::vector<uint32_t> children;
};

std::vector<std::string> groupsOf(const Trace& trace, const OpRow& op, std::string_view groupBy) {
  std::vector<std::string> groups;
  const std::string program = op.origin.programLabel();
  if (groupBy != "category" && !program.empty()) groups.push_back(program);
  if (groupBy == "provenance") {
    for (std::string_view rest = op.name; !rest.empty() && groups.size() < kMaxLevels;) {
      groups.emplace_back(takePart(rest, "/"));
    }
    return groups;
  }
  groups.emplace_back(op.category);
  const std::string_view original = trace.arg(op.example, "deduplicated_name").text();
  if (!original.empty()) groups.push_back(std::string(original) + " and its duplicates");
  return groups;
}

class Tree {
 public:
  Tree(HostSet& hostSet, std::string_view groupBy)
      : trace_(hostSet.trace()), hardware_(hostSet.hardware()), nodes_(1) {
    const OpTable& ops = hostSet.ops();
    const bool onDevice = ops.hasDeviceOps();
    idle_.name = "IDLE";
    idle_.total = ops.idleTime(onDevice);
    nodes_[0].name.append("by_").append(groupBy);
    KeyTable index;
    for (const OpRow& op : ops.instructions) {
      if (op.onDevice != onDevice) continue;
      OpSums sums = op;
      sums.total = op.self;
      nodes_[0].add(sums);
      uint32_t parent = 0;
      for (const std::string& group : groupsOf(trace_, op, groupBy)) {
        const uint64_t key = mixHash(hashBytes(group), parent);
        if (index.slot(key) == nullptr) index.add(key, addChild(parent, group));
        parent = index.find(key);
        nodes_[parent].add(sums);
      }
      Node& leaf = nodes_[addChild(parent, op.instruction)];
      leaf.add(sums);
      leaf.op = &op;
    }
    for (Node& node : nodes_) {
      sortBy(node.children, [&](uint32_t child) { return -nodes_[child].total; });
    }
  }

  void write(JsonWriter& out, bool withIdle) const {
    Node root = nodes_[0];
    if (withIdle) root.total += idle_.total;
    writeNode(out, root, root.total, withIdle && idle_.total > 0);
  }

  void addRows(Table& table, const Node& node, const std::string& path) const {
    if (node.op != nullptr) {
      table.row(node.event).text(path).text(node.name).text(node.op->name);
      table.numbers({node.count, toMicros(node.total), node.flops, node.bytes});
    }
    for (const uint32_t child : node.children) {
      addRows(table, nodes_[child],
              &node == &root() ? ""
              : path.empty()   ? node.name
                               : path + " / " + node.name);
    }
  }

  [[nodiscard]] const Node& root() const { return nodes_[0]; }

 private:
  uint32_t addChild(uint32_t parent, std::string_view name) {
    const auto child = static_cast<uint32_t>(nodes_.size());
    nodes_.emplace_back().name = name;
    nodes_[parent].children.push_back(child);
    return child;
  }

  void writeMetrics(JsonWriter& out, const Node& node, Picos allTime) const {
    const double seconds = toMillis(node.total) / 1e3;
    const double share = toMillis(node.total) / toMillis(allTime);
    const double use = node.flops / seconds / hardware_.peakFlopsPerSecond;
    const auto figure = [&](std::string_view key, double value) { out.field(key, tidy(value)); };
    out.key("metrics").beginObject().field("rawTime", node.total);
    figure("occurrences", node.count);
    figure("avgTimePs", static_cast<double>(node.total) / node.count);
    figure("rawFlops", node.flops);
    figure("bf16Flops", node.flops);
    figure("flops", std::min(use, 1.0) * share);
    figure("uncappedFlops", use * share);
    out.key("bandwidthUtils").beginArray();
    out.value(tidy(node.bytes / seconds / hardware_.peakBytesPerSecond)).null().null().endArray();
    out.key("rawBytesAccessedArray").beginArray().value(node.bytes).null().null().endArray();
    out.endObject();
  }

  void writeNode(JsonWriter& out, const Node& node, Picos allTime, bool withIdle = false) const {
    out.beginObject().field("name", node.name);
    writeMetrics(out, node, allTime);
    if (const OpRow* op = node.op) {
      out.field("event", node.event).key("xla").beginObject().field("op", op->instruction);
      out.field("expression", expressionOf(trace_, *op)).field("provenance", op->name);
      out.field("category", op->category).field("programId", programIdOf(*op));
      out.field("sourceInfo", sourceOf(trace_, *op)).endObject();
    } else {
      out.key("category").raw("{}");
    }
    out.field("numChildren", node.children.size() + (withIdle ? 1 : 0))
        .key("children")
        .beginArray();
    for (const uint32_t child : node.children) {
      if (withIdle && idle_.total > nodes_[child].total) {
        writeNode(out, idle_, allTime);
        withIdle = false;
      }
      writeNode(out, nodes_[child], allTime);
    }
    if (withIdle) writeNode(out, idle_, allTime);
    out.endArray().endObject();
  }

  const Trace& trace_;
  const Hardware& hardware_;
  std::vector<Node> nodes_;
  Node idle_;
};

Report run(HostSet& hostSet, const ToolOptions& options) {
  const std::string_view groupBy = options.groupBy.empty() ? "program" : options.groupBy;
  if (!isAnyOf(groupBy, "program|category|provenance")) {
    throw invalidArgument("op_profile groups by program, category or provenance.");
  }
  const Tree tree(hostSet, groupBy);
  std::string key = "by";
  key.append(1, static_cast<char>(groupBy[0] - 'a' + 'A')).append(groupBy.substr(1));
  JsonWriter out;
  tree.write(out.beginObject().key(key), true);
  tree.write(out.key(key + "ExcludeIdle"), false);
  const ProcessKind kind = hostSet.hardware().kind;
  out.field("deviceType", kind == ProcessKind::kTpu   ? "TPU"
                          : kind == ProcessKind::kGpu ? "GPU"
                                                      : "CPU_ONLY");
  Report report{.json = out.endObject().take()};
  tree.addRows(
      report.tables.emplace_back(
          "Op profile",
          "group|Group|s\nname|Name|s\nprovenance|Framework op|s\noccurrences|Occurrences\n"
          "self_time_us|Self time (us)\nflops|FLOPs\nbytes|Bytes accessed"),
      tree.root(), "");
  return report;
}

}  // namespace

extern const Tool kOpProfile{"op_profile", "Op profile", missingOps, run};

}  // namespace tracelane
