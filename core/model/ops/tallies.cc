#include "core/model/ops/tallies.h"

#include "core/base/text.h"

namespace tracelane {
namespace {

std::vector<Field> fieldsThatDescribeWork() {
  std::vector<Field> fields;
  for (uint8_t field = 0; describesWork(Field{field}); ++field) fields.push_back(Field{field});
  return fields;
}

Activity activityOf(const Trace& trace, const Role& role, const Event& event,
                    TallyContext context) {
  if (!context.onDevice) {
    const Activity own = hostActivityOf(trace, role, event);
    return context.compiling && own == Activity::kHostCollective ? Activity::kHostOther : own;
  }
  if (role.has(trait::kDirectedCopy)) return copyActivityOf(trace, event);
  const bool communicates = context.caller != kNoTally && role.onDevice == Activity::kCompute &&
                            !role.has(trait::kLocalKernel);
  return communicates ? Activity::kCollective : role.onDevice;
}

}  // namespace

Tallies::Tallies(const Trace& trace, const Roles& roles)
    : trace_(&trace),
      roles_(&roles),
      fingerprint_(trace, fieldsThatDescribeWork()),
      recentOfType_(trace.types.size(), kNoTally) {}

TallyIndex Tallies::lookUp(const Event& event, TallyContext context) {
  const uint64_t flags =
      (context.compiling ? 4 : 0) | (context.onDevice ? 2 : 0) | (context.eager ? 1 : 0);
  const uint64_t contextKey = pairKey(context.caller, uint64_t{context.owner} << 3 | flags);
  const TallyIndex index = index_.indexOf(mixHash(fingerprint_.key(event), contextKey));
  if (fingerprint_.isUniform(event.type)) recentOfType_[event.type] = index;
  if (index < all.size()) return index;

  Tally& tally = all.emplace_back(Tally{context});
  const Role& role = (*roles_)[event];
  tally.activity = activityOf(*trace_, role, event, context);
  tally.flopsField = findField(*trace_, event.type, Field::kFlops);
  tally.bytesField = findField(*trace_, event.type, Field::kBytesAccessed);
  if (tally.flopsField != nullptr) tally.flops = 0;
  if (tally.bytesField != nullptr) tally.bytes = 0;
  return index;
}

void Tallies::addCost(Tally& tally, const Event& event, int64_t count) const {
  const auto times = static_cast<double>(count);
  tally.flops += times * trace_->arg(event, tally.flopsField).number().value_or(kUnknown);
  tally.bytes += times * trace_->arg(event, tally.bytesField).number().value_or(kUnknown);
}

}  // namespace tracelane
