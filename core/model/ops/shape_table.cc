#include "core/model/ops/shape_table.h"

#include "core/base/ordering.h"
#include "core/dialects/torch_cost.h"

namespace tracelane {

Precision ShapeRow::precision(const Hardware& hardware) const {
  return hardware.precisionOf(torchPrecision(types), tensorCoreTime > 0, work().flopsPerSecond());
}

OpSums ShapeRow::work() const {
  OpSums sums = *this;
  if (deviceTime > 0) sums.total = sums.self = deviceTime;
  return sums;
}

void ShapeTableBuilder::add(HostId host, const HostTallies& hostTallies) {
  const Trace& trace = model_->trace();
  const Roles& roles = model_->roles();
  const std::vector<TorchWork> torchWork = torchWorkOf(trace, roles, hostTallies);
  for (size_t i = 0; i < hostTallies.tallies.size(); ++i) {
    const Tally& tally = hostTallies.tallies[i];
    const EventRef& event = tally.longest;
    if (!roles[event].has(trait::kShapes)) continue;
    ShapeRow row{OpSums::of(tally)};
    if (roles[event].has(trait::kTorchOp)) {
      row.op = trace.name(event);
      row.shapes = fieldOf(trace, event, Field::kInputShapes).text();
      row.types = fieldOf(trace, event, Field::kInputTypes).text();
      row.deviceTime = torchWork[i].deviceTime;
      row.tensorCoreTime = torchWork[i].tensorCoreTime;
      row.flops = torchWork[i].flops;
      row.bytes = torchWork[i].bytes;
    } else if (tally.onDevice) {
      row = {{.flops = kUnknown, .bytes = kUnknown, .event = event.id, .longest = 0}};
      row.op = model_->origins(host).of(event).frameworkOp.type;
      row.deviceTime = tally.total;
    } else {
      row.op = parseOpName(fullName(trace, event)).type;
    }
    if (row.shapes.empty()) row.shapes = fieldOf(trace, event, Field::kTensorShapes).text();
    if (row.op.empty() || row.shapes.empty()) continue;

    const uint64_t key =
        mixHash(mixHash(hashBytes(row.op), hashBytes(row.shapes)) + 1, hashBytes(row.types));
    const uint32_t at = index_.indexOf(std::isnan(row.flops) ? key : ~key);
    if (at == rows_.size()) {
      rows_.push_back(row);
    } else {
      rows_[at].add(row);
      rows_[at].deviceTime += row.deviceTime;
      rows_[at].tensorCoreTime += row.tensorCoreTime;
    }
  }
}

std::vector<ShapeRow> ShapeTableBuilder::finish() && {
  sortBy(rows_, [](const ShapeRow& row) { return -row.total; });
  sortBy(rows_, [](const ShapeRow& row) { return -row.deviceTime; });
  return std::move(rows_);
}

}  // namespace tracelane
