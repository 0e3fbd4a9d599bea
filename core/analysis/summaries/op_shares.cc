#include "core/analysis/summaries/op_shares.h"

namespace tracelane {
namespace {

void append(std::vector<OpShare>& shares, const OpRow& op, PicoSum whole) {
  const double share = whole > 0 ? toMicros(op.self) / toMicros(whole) : 0;
  shares.push_back({&op, share, (shares.empty() ? 0 : shares.back().cumulative) + share});
}

}  // namespace

std::vector<OpShare> frameworkOpShares(const OpTable& ops, bool onDevice, const OpRow* idle) {
  const PicoSum whole = ops.selfTime(onDevice) + (idle != nullptr ? idle->self : 0);
  std::vector<OpShare> shares;
  for (const OpRow& op : ops.frameworkOps) {
    if (op.onDevice != onDevice) continue;
    if (idle != nullptr && idle->self > op.self)
      append(shares, *std::exchange(idle, nullptr), whole);
    append(shares, op, whole);
  }
  if (idle != nullptr) append(shares, *idle, whole);
  return shares;
}

std::vector<OpShare> instructionShares(HostSet& hostSet, bool countsIdle) {
  const OpTable& ops = hostSet.ops();
  const bool onDevice = hostSet.streamsHave(trait::kHloOp);
  const PicoSum whole = ops.selfTime(onDevice) + (countsIdle ? ops.idleTime(onDevice) : 0);
  std::vector<OpShare> shares;
  for (const OpRow& op : ops.instructions) {
    if (!op.origin.hloPath.empty() && op.onDevice == onDevice) append(shares, op, whole);
  }
  return shares;
}

}  // namespace tracelane
