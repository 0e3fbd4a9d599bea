#include <algorithm>

#include "core/analysis/summaries/op_tree.h"
#include "core/base/error.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"
#include "core/model/ops/instruction_text.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

struct LeafRow {
  const OpRow* op;
  std::string path;
};

class Tree {
 public:
  Tree(HostSet& hostSet, std::string_view groupBy)
      : trace_(hostSet.trace()),
        hardware_(hostSet.hardware()),
        nodes_(buildOpTree(hostSet, opGroupingNamed(groupBy))) {
    idle_.name = "IDLE";
    idle_.total = hostSet.ops().idleTime(hostSet.ops().hasDeviceOps());
    nodes_[0].name.append("by_").append(groupBy);
  }

  void write(JsonWriter& out, bool withIdle) const {
    OpNode root = nodes_[0];
    if (withIdle) root.total += idle_.total;
    writeNode(out, root, root.total, withIdle && idle_.total > 0);
  }

  [[nodiscard]] Table table() const {
    std::vector<LeafRow> rows;
    for (const uint32_t child : nodes_[0].children) addLeaves(rows, nodes_[child], "");
    TableBuilder<LeafRow> table(std::move(rows));
    table.text("group", "Group", &LeafRow::path);
    table.text("name", "Name", [](auto& row) { return row.op->instruction; });
    table.text("provenance", "Framework op", [](auto& row) { return row.op->name; });
    table.number("occurrences", "Occurrences", [](auto& row) { return row.op->count; });
    table.number("self_time_us", "Self time (us)",
                 [](auto& row) { return toMicros(row.op->self); });
    table.number("flops", "FLOPs", [](auto& row) { return row.op->flops; });
    table.number("bytes", "Bytes accessed", [](auto& row) { return row.op->bytes; });
    table.event([](auto& row) { return row.op->event; });
    return table.finish();
  }

 private:
  void addLeaves(std::vector<LeafRow>& rows, const OpNode& node, const std::string& path) const {
    if (node.op != nullptr) rows.push_back({node.op, path});
    for (const uint32_t child : node.children) {
      addLeaves(rows, nodes_[child], path.empty() ? node.name : path + " / " + node.name);
    }
  }

  void writeMetrics(JsonWriter& out, const OpNode& node, PicoSum allTime) const {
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

  void writeNode(JsonWriter& out, const OpNode& node, PicoSum allTime,
                 bool withIdle = false) const {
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
  std::vector<OpNode> nodes_;
  OpNode idle_;
};

Report run(HostSet& hostSet, const ToolOptions& options) {
  checkRowCount(hostSet.ops().instructions.size());
  const std::string_view groupBy = options.groupBy.empty() ? "program" : options.groupBy;
  const Tree tree(hostSet, groupBy);
  const std::string key = "by" + capitalized(std::string(groupBy));
  JsonWriter out;
  tree.write(out.beginObject().key(key), true);
  tree.write(out.key(key + "ExcludeIdle"), false);
  out.field("deviceType", hardwareTypeOf(hostSet));
  Report report{.json = out.endObject().take()};
  report.tables.emplace_back("Op profile", tree.table());
  return report;
}

}  // namespace

extern const Tool kOpProfile{"op_profile", "Op profile", missingOps, run};

}  // namespace tracelane
