#include "core/analysis/summaries/op_shares.h"
#include "core/analysis/summaries/roofline_points.h"
#include "core/analysis/tables/catalog.h"
#include "core/base/text.h"
#include "core/model/ops/instruction_text.h"

namespace tracelane {
namespace {

// The device's first.
std::vector<OpShare> opsOfBothSides(HostSet& hostSet) {
  std::vector<OpShare> ops = frameworkOpShares(hostSet.ops(), true);
  for (const OpShare& op : frameworkOpShares(hostSet.ops(), false)) ops.push_back(op);
  return ops;
}

void addOpFigures(TableBuilder<OpShare>& table, const TableRequest& request) {
  const Hardware* hardware = request.columnsOnly ? nullptr : &request.hostSet.hardware();
  table.count("calls", "Calls", [](auto& row) { return row->count; });
  table.time("self_ms", "Self time", [](auto& row) { return row->self; });
  table.percent("self_percent", "Share of op time", [](auto& row) { return 100 * row.share; });
  table.time("total_ms", "Total time", [](auto& row) { return row->total; }).detail();
  table.time("mean_self_ms", "Mean self time", [](auto& row) { return row->meanSelf(); });
  table.add("flops_per_s", "FLOP rate", Unit::kFlopsPerSecond,
            [](auto& row) { return row->flopsPerSecond(); });
  table
      .add("bytes_per_s", "Memory rate", Unit::kBytesPerSecond,
           [](auto& row) { return row->bytesPerSecond(); })
      .detail();
  table
      .add("flops_per_byte", "Intensity", Unit::kFlopsPerByte,
           [](auto& row) { return row->flopsPerByte(); })
      .detail();
  table
      .text("bound_by", "Bound by",
            [hardware](auto& row) {
              return row->onDevice ? hardware->boundBy(row->flops, row->bytes) : "Unknown";
            })
      .detail();
}

struct TreeRow : OpNode {
  size_t id;
  std::optional<size_t> parent;
  size_t depth;
  size_t childCount;
  double share;
};

// Each group comes before what it holds.
std::vector<TreeRow> flatten(const std::vector<OpNode>& nodes) {
  struct Visit {
    uint32_t node;
    std::optional<size_t> parent;
  };
  std::vector<TreeRow> rows;
  for (std::vector<Visit> pending{{0}}; !pending.empty();) {
    const auto [at, parent] = pending.back();
    pending.pop_back();
    const OpNode& node = nodes[at];
    for (auto child = node.children.rbegin(); child != node.children.rend(); ++child)
      pending.push_back({*child, rows.size()});
    rows.push_back({node, rows.size(), parent, parent ? rows[*parent].depth + 1 : 0,
                    node.children.size(), node.total / nodes[0].total});
  }
  rows[0].name = "All ops";
  return rows;
}

}  // namespace

Table opsTable(const TableRequest& request) {
  TableBuilder<OpShare> table(request.rows(opsOfBothSides));
  table.text("name", "Op", [](auto& row) { return row->name; });
  table.text("side", "Runs on", [](auto& row) { return row->onDevice ? "device" : "host"; });
  table.text("type", "Type", [](auto& row) { return row->type; }).detail();
  addOpFigures(table, request);
  table
      .percent("tensor_core_percent", "On tensor cores",
               [](auto& row) { return 100 * row->tensorCoreTime / row->kernelTime; })
      .detail();
  table.flag("eager", "Eager", [](auto& row) { return row->eager; }).detail();
  table.event([](auto& row) { return row->event; });
  return table.finish();
}

Table xlaOpsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<OpShare> table(
      request.rows([](HostSet& hostSet) { return instructionShares(hostSet, false); }));
  table.text("name", "Instruction", [](auto& row) { return row->instruction; });
  table.text("category", "Category", [](auto& row) { return row->category; });
  table.text("op", "Framework op", [](auto& row) { return row->origin.frameworkOp.name; });
  table.text("program", "Program", [](auto& row) { return row->origin.programLabel(); }).detail();
  addOpFigures(table, request);
  table.text("source", "Source", [trace](auto& row) { return sourceOf(*trace, *row.op); }).detail();
  table
      .text("expression", "Expression",
            [trace](auto& row) { return expressionOf(*trace, *row.op); })
      .detail();
  table.event([](auto& row) { return row->event; });
  return table.finish();
}

Table opTreeTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  const Hardware* hardware = request.columnsOnly ? nullptr : &request.hostSet.hardware();
  TableBuilder<TreeRow> table(request.rows(
      [&](HostSet& hostSet) { return flatten(buildOpTree(hostSet, request.grouping)); }));
  table.text("name", "Name", &TreeRow::name);
  table.add("id", "Id", Unit::kId, &TreeRow::id).detail();
  table.add("parent", "Parent", Unit::kId, &TreeRow::parent).detail();
  table.count("depth", "Depth", &TreeRow::depth);
  table.count("children", "Children", &TreeRow::childCount).detail();
  table.count("calls", "Calls", &TreeRow::count);
  table.time("self_ms", "Self time", &TreeRow::total);
  table.percent("self_percent", "Share of op time", [](auto& row) { return 100 * row.share; });
  table.add("flops_per_s", "FLOP rate", Unit::kFlopsPerSecond, &TreeRow::flopsPerSecond);
  table.percent("compute_percent", "Of peak FLOP rate", [hardware](auto& row) {
    return 100 * row.flopsPerSecond() / hardware->peakFlopsPerSecond;
  });
  table.percent("memory_percent", "Of peak memory rate", [hardware](auto& row) {
    return 100 * row.bytesPerSecond() / hardware->peakBytesPerSecond;
  });
  table.text("op", "Framework op", [](auto& row) { return row.op ? row.op->name : ""; }).detail();
  table
      .text("source", "Source",
            [trace](auto& row) { return row.op ? sourceOf(*trace, *row.op) : ""; })
      .detail();
  table
      .text("expression", "Expression",
            [trace](auto& row) { return row.op ? expressionOf(*trace, *row.op) : ""; })
      .detail();
  table.event(&TreeRow::event);
  return table.finish();
}

Table opsByShapeTable(const TableRequest& request) {
  TableBuilder<ShapeRow> table(request.rows(&HostSet::shapes));
  table.text("name", "Op", &ShapeRow::op);
  table.text("shapes", "Input shapes", [](auto& row) { return onOneLine(row.shapes); });
  table.text("types", "Input types", [](auto& row) { return onOneLine(row.types); }).detail();
  table.count("calls", "Calls", &ShapeRow::count);
  table.time("device_ms", "Device time", &ShapeRow::knownDeviceTime);
  table.time("host_ms", "Host time", &ShapeRow::total);
  table.time("host_self_ms", "Host self time", &ShapeRow::self).detail();
  table
      .add("flops", "FLOPs per call", Unit::kFlops, [](auto& row) { return row.flops / row.count; })
      .detail();
  table.bytes("bytes", "Bytes per call", [](auto& row) { return row.bytes / row.count; }).detail();
  table.add("flops_per_s", "FLOP rate", Unit::kFlopsPerSecond, &ShapeRow::workFlopsPerSecond);
  table.event(&ShapeRow::event);
  return table.finish();
}

Table rooflineTable(const TableRequest& request) {
  const std::vector<RooflinePoint> points = request.rows(findRooflinePoints);
  TableBuilder<RooflinePoint> table(points);
  table.text("name", "Op", &RooflinePoint::operation);
  table.text("category", "Category", &RooflinePoint::category).detail();
  table.count("calls", "Calls", &RooflinePoint::count);
  table.time("self_ms", "Self time", &RooflinePoint::self);
  table.add("flops_per_s", "FLOP rate", Unit::kFlopsPerSecond, &RooflinePoint::flopsPerSecond);
  table.add("bytes_per_s", "Memory rate", Unit::kBytesPerSecond, &RooflinePoint::bytesPerSecond)
      .detail();
  table.add("flops_per_byte", "Intensity", Unit::kFlopsPerByte, &RooflinePoint::flopsPerByte);
  table.text("bound_by", "Bound by", &RooflinePoint::boundBy);
  table
      .text("precision", "Rated at",
            [](auto& row) { return kPrecisionNames[static_cast<size_t>(row.precision)]; })
      .detail();
  table.percent("efficiency_percent", "Of the roof",
                [](auto& row) { return 100 * row.efficiency(); });
  table
      .percent("compute_percent", "Of peak FLOP rate",
               [](auto& row) { return 100 * row.computeUse(); })
      .detail();
  table
      .percent("memory_percent", "Of peak memory rate",
               [](auto& row) { return 100 * row.memoryUse(); })
      .detail();
  table
      .add("peak_flops_per_s", "Peak FLOP rate", Unit::kFlopsPerSecond,
           &RooflinePoint::peakFlopsPerSecond)
      .detail();
  table
      .add("peak_bytes_per_s", "Peak memory rate", Unit::kBytesPerSecond,
           [](auto& row) { return row.hardware->peakBytesPerSecond; })
      .detail();
  table.event(&RooflinePoint::event);
  if (request.columnsOnly) return table.finish();
  for (std::string& warning : rooflineWarnings(request.hostSet, points))
    table.note(std::move(warning));
  return table.finish();
}

}  // namespace tracelane
