#include "core/model/ops/tallies.h"

#include "core/base/text.h"

namespace tracelane {
namespace {

// Every argument that a tool reads from a tally's event must be listed here.
constexpr std::string_view kTellingKeys =
    "long_name|tf_op|level 0|hlo_op|hlo_module|program_id|hlo_category|is_eager|shape|equation|"
    "tf_function_call|kernel_details|grid|block|registers per thread|shared memory|"
    "est. achieved occupancy %|Input Dims|Input dims|Input type|Concrete Inputs|Collective name|"
    "In msg nelems|Out msg nelems|dtype|Group size|Process Group Name";

Activity refinedActivity(const Trace& trace, const Role& role, const Event& event, bool onDevice) {
  if (!onDevice) {
    const bool traced = trace.arg(event, "tf_function_call").text().starts_with("traced");
    return traced ? Activity::kCompile : role.onHost;
  }
  const bool computes =
      role.onDevice == Activity::kCompute16 || role.onDevice == Activity::kCompute32;
  if (!computes || !role.has(trait::kShapes)) return role.onDevice;
  return contains(trace.arg(event, "shape").text(), "half") ? Activity::kCompute16
                                                            : Activity::kCompute32;
}

}  // namespace

Tallies::Tallies(const Trace& trace, const Roles& roles)
    : trace_(&trace),
      roles_(&roles),
      fingerprint_(trace, kTellingKeys),
      recentOfType_(trace.types.size(), kNoTally) {}

TallyIndex Tallies::lookUp(const Event& event, TallyContext context) {
  const uint64_t contextBits =
      uint64_t{context.owner} << 2 | (context.onDevice ? 2 : 0) | (context.eager ? 1 : 0);
  const TallyIndex index = index_.indexOf(mixHash(fingerprint_.key(event), contextBits));
  if (fingerprint_.isUniform(event.type)) recentOfType_[event.type] = index;
  if (index < all.size()) return index;

  Tally& tally = all.emplace_back(Tally{context});
  tally.activity = refinedActivity(*trace_, (*roles_)[event], event, context.onDevice);
  const EventType& type = trace_->types[event.type];
  tally.flopsField = type.find(trace_->strings.find("flops"));
  tally.bytesField = type.find(trace_->strings.find("bytes_accessed"));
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
