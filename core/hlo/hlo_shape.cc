#include "core/hlo/hlo_shape.h"

#include <array>

namespace tracelane {
namespace {

constexpr int kTupleType = 13;

// By XLA's number for each.
constexpr auto kElementTypes = std::to_array<ElementType>({
    {"invalid", 0},    {"pred", 1}, {"s8", 1},       {"s16", 2},           {"s32", 4},
    {"s64", 8},        {"u8", 1},   {"u16", 2},      {"u32", 4},           {"u64", 8},
    {"f16", 2},        {"f32", 4},  {"f64", 8},      {"tuple", 0},         {"opaque", 0},
    {"c64", 8},        {"bf16", 2}, {"token", 0},    {"c128", 16},         {"f8e5m2", 1},
    {"f8e4m3fn", 1},   {"s4", 1},   {"u4", 1},       {"f8e4m3b11fnuz", 1}, {"f8e5m2fnuz", 1},
    {"f8e4m3fnuz", 1}, {"s2", 1},   {"u2", 1},       {"f8e4m3", 1},        {"f8e3m4", 1},
    {"s1", 1},         {"u1", 1},   {"f4e2m1fn", 1}, {"f8e8m0fnu", 1},     {"buffer", 0},
});

}  // namespace

ElementType elementTypeOf(const HloShape& shape) {
  const auto code = static_cast<size_t>(shape.element_type());
  return code < kElementTypes.size() ? kElementTypes[code] : ElementType{"unknown", 1};
}

bool isTuple(const HloShape& shape) { return shape.element_type() == kTupleType; }

double elementCount(const HloShape& shape) {
  double count = 1;
  for (const int64_t size : shape.dimensions()) count *= static_cast<double>(size);
  return count;
}

// The parser bounds how deep shapes nest.
// NOLINTBEGIN(misc-no-recursion)

double dataBytes(const HloShape& shape) {
  double bytes = elementCount(shape) * elementTypeOf(shape).bytes;
  for (const HloShape& member : shape.members()) bytes += dataBytes(member);
  return bytes;
}

void appendShape(std::string& out, const HloShape& shape, bool withLayout) {
  if (isTuple(shape) || !shape.members().empty()) {
    out += isTuple(shape) ? "(" : "b(";
    for (int i = 0; i < shape.members_size(); ++i) {
      if (i > 0) out += ", ";
      if (withLayout && i > 0 && i % 5 == 0) out += "/*index=" + std::to_string(i) + "*/";
      appendShape(out, shape.members(i), withLayout);
    }
    out += ')';
    return;
  }
  out.append(elementTypeOf(shape).name).append("[");
  for (int i = 0; i < shape.dimensions_size(); ++i) {
    if (i > 0) out += ',';
    if (i < shape.is_dynamic_size() && shape.is_dynamic(i)) out += "<=";
    out += std::to_string(shape.dimensions(i));
  }
  out += ']';
  if (withLayout) out += layoutText(shape);
}

// NOLINTEND(misc-no-recursion)

const HloShape& firstArray(const HloShape& shape) {
  return shape.members().empty() ? shape : shape.members(0);
}

const HloShape& memberAt(const HloShape& shape, std::span<const int64_t> index) {
  const HloShape* found = &shape;
  for (const int64_t step : index) {
    if (step >= 0 && step < found->members_size()) found = &found->members(static_cast<int>(step));
  }
  return *found;
}

std::string layoutText(const HloShape& shape) {
  if (!shape.has_layout()) return {};
  const proto::hlo::Layout& layout = shape.layout();
  std::string extras = layout.tiles().empty() ? "" : "T";
  for (const proto::hlo::Numbers& tile : layout.tiles())
    extras += '(' + joinNumbers(tile.values()) + ')';
  if (layout.element_bits() != 0) extras += "E(" + std::to_string(layout.element_bits()) + ')';
  if (layout.memory_space() != 0) extras += "S(" + std::to_string(layout.memory_space()) + ')';
  if (extras.empty() && shape.dimensions().empty()) return {};
  return '{' + joinNumbers(layout.minor_to_major()) + (extras.empty() ? "" : ":") + extras + '}';
}

}  // namespace tracelane
