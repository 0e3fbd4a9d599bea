#include "core/model/memory/allocation.h"

#include "core/base/names.h"
#include "core/dialects/allocation_stacks.h"
#include "core/dialects/tensorflow_terms.h"

namespace tracelane {
namespace {

// The outermost, since the innermost is nearly always "aten::empty".
std::string_view torchOpAround(const Trace& trace, const Roles& roles, const Event& event) {
  const Track& track = trace.tracks()[trace.locate(event.id).track];
  if ((roles[track].traits & trait::kTorchOp) == 0) return {};
  for (TrackCursor cursor(trace.types, track, {event.start, event.start}); cursor.next();) {
    const Event& outer = cursor.event();
    if (roles[outer].has(trait::kTorchOp) && outer.contains(event) &&
        !means(trace.name(outer), Meaning::kBackwardWrapper)) {
      return trace.name(outer);
    }
  }
  return {};
}

}  // namespace

Allocation describeAllocation(const Trace& trace, const Roles& roles, const Event& event) {
  const auto integer = [&](Field field) { return boundedBytes(fieldOf(trace, event, field)); };
  if (means(trace.name(event), Meaning::kMemoryChange)) {
    const int64_t bytes = std::abs(integer(Field::kBytesChange));
    const ArgValue stack = fieldOf(trace, event, Field::kAllocationStack);
    return {.op = stack ? readStack(stack.text()).op : torchOpAround(trace, roles, event),
            .requestedBytes = bytes,
            .allocationBytes = bytes};
  }
  return {fieldOf(trace, event, Field::kFrameworkOp).text(),
          fieldOf(trace, event, Field::kMemoryRegion).text(),
          fieldOf(trace, event, Field::kTensorShapes).text(),
          tensorFlowTypeName(integer(Field::kDataTypeCode)),
          integer(Field::kRequestedBytes),
          integer(Field::kAllocatedBytes)};
}

}  // namespace tracelane
