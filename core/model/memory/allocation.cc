#include "core/model/memory/allocation.h"

#include "core/base/names.h"

namespace tracelane {
namespace {

std::string tensorFlowTypeName(int64_t code) {
  constexpr int64_t kFirstReferenceType = 100;
  std::string_view names =
      "INVALID float double int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 "
      "bfloat16 qint16 quint16 uint16 complex128 half resource variant uint32 uint64 float8_e5m2 "
      "float8_e4m3fn float8_e4m3fnuz float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4";
  for (int64_t i = 0; i < code % kFirstReferenceType; ++i) takePart(names, " ");
  return std::string(names.empty() ? "INVALID" : takePart(names, " "))
      .append(code > kFirstReferenceType ? "_ref" : "");
}

// The outermost, since the innermost is nearly always "aten::empty".
std::string_view torchOpAround(const Trace& trace, const Roles& roles, const Event& event) {
  const Track& track = trace.tracks()[trace.locate(event.id).track];
  for (TrackCursor cursor(trace.types, track, {event.start, event.start}); cursor.next();) {
    const Event& outer = cursor.event();
    if (roles[outer].has(trait::kTorchOp) && outer.contains(event) &&
        !trace.name(outer).starts_with("autograd::")) {
      return trace.name(outer);
    }
  }
  return {};
}

}  // namespace

Allocation describeAllocation(const Trace& trace, const Roles& roles, const Event& event) {
  const auto integer = [&](std::string_view key) {
    return trace.arg(event, key).integer().value_or(0) % (int64_t{1} << 48);
  };
  if (trace.name(event) == "[memory]") {
    const int64_t bytes = std::abs(integer("Bytes"));
    return {.op = torchOpAround(trace, roles, event),
            .requestedBytes = bytes,
            .allocationBytes = bytes};
  }
  return {trace.arg(event, "tf_op").text(), trace.arg(event, "region_type").text(),
          trace.arg(event, "shape").text(), tensorFlowTypeName(integer("data_type")),
          integer("requested_bytes"),       integer("allocation_bytes")};
}

}  // namespace tracelane
