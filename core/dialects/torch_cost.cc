#include "core/dialects/torch_cost.h"

#include <cmath>

#include "core/base/json_value.h"
#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/dialects/fields.h"

namespace tracelane {
namespace {

// An op's recorded inputs. What is missing reads as unknown, and makes the cost unknown.
class Inputs {
 public:
  Inputs(const Trace& trace, const EventRef& op)
      : dims_(parse(fieldOf(trace, op, Field::kInputShapes).text())),
        types_(parse(fieldOf(trace, op, Field::kInputTypes).text())),
        values_(parse(fieldOf(trace, op, Field::kInputValues).text())) {}

  [[nodiscard]] size_t rank(size_t input) const { return item(dims_, input).items.size(); }
  [[nodiscard]] double size(size_t input, size_t axis) const {
    return item(item(dims_, input), axis).number().value_or(kUnknown);
  }
  // 1 is the last axis.
  [[nodiscard]] double sizeFromEnd(size_t input, size_t axis) const {
    return size(input, rank(input) - axis);
  }
  [[nodiscard]] double elements(size_t input) const {
    double count = rank(input) > 0 ? 1 : kUnknown;
    for (size_t axis = 0; axis < rank(input); ++axis) count *= size(input, axis);
    return count;
  }
  [[nodiscard]] double elementBytes(size_t input) const {
    return torchElementBytes(item(types_, input).text);
  }
  // Four-bit numbers come in pairs, which a shape counts as one.
  [[nodiscard]] double valuesPerElement(size_t input) const {
    return item(types_, input).text.ends_with("_x2") ? 2 : 1;
  }
  // The value of an argument that is no tensor, as Python prints it.
  [[nodiscard]] std::string_view value(size_t input) const { return item(values_, input).text; }
  // Of a list such as "[2, 2]". A single number stands for all axes.
  [[nodiscard]] double listItem(size_t input, size_t axis) const {
    const JsonValue list = parse(value(input));
    return item(list, list.items.size() == 1 ? 0 : axis).number().value_or(kUnknown);
  }

 private:
  static JsonValue parse(std::string_view json) {
    return JsonValue::parse(json).value_or(JsonValue{});
  }
  static const JsonValue& item(const JsonValue& list, size_t index) {
    static const JsonValue kNull;
    return index < list.items.size() ? list.items[index] : kNull;
  }

  JsonValue dims_;
  JsonValue types_;
  JsonValue values_;
};

// The two factors are the inputs `left` and `left + 1`. Any input before them is added.
OpCost matrixProduct(const Inputs& in, size_t left) {
  const double inner = in.sizeFromEnd(left, 1);
  const double outputs = in.elements(left) / inner * in.sizeFromEnd(left + 1, 1);
  const double added = left > 0 && in.rank(0) > 0 ? in.elements(0) : 0;
  return {2 * outputs * inner * in.valuesPerElement(left),
          (in.elements(left) + in.elements(left + 1) + added + outputs) * in.elementBytes(left)};
}

// Each element on the side that the weight's first axis belongs to meets one whole filter.
double convolutionFlops(double elements, const Inputs& in, size_t weight) {
  return 2 * elements * in.elements(weight) / in.size(weight, 0);
}

// (input, weight, bias, stride, padding, dilation, transposed, output_padding, groups)
OpCost convolution(const Inputs& in) {
  const bool transposed = in.value(6) == "True";
  const double groups = parseDouble(in.value(8)).value_or(kUnknown);
  double outputs = in.size(0, 0) * (transposed ? in.size(1, 1) * groups : in.size(1, 0));
  for (size_t axis = 0; axis + 2 < in.rank(0); ++axis) {
    const double stride = in.listItem(3, axis);
    const double reach =
        in.listItem(5, axis) * (in.size(1, axis + 2) - 1) - 2 * in.listItem(4, axis);
    const double last = in.size(0, axis + 2) - 1;
    outputs *= 1 + (transposed ? last * stride + reach + in.listItem(7, axis)
                               : std::floor((last - reach) / stride));
  }
  return {convolutionFlops(transposed ? in.elements(0) : outputs, in, 1),
          (in.elements(0) + in.elements(1) + outputs) * in.elementBytes(0)};
}

// Each gradient costs what the forward pass did.
OpCost convolutionGradients(const Inputs& in, size_t outputGradient, size_t input, double count,
                            bool transposed = false) {
  constexpr size_t kWeight = 2;
  const double elements = in.elements(outputGradient) + in.elements(input) + in.elements(kWeight);
  return {count * convolutionFlops(in.elements(transposed ? input : outputGradient), in, kWeight),
          count * elements * in.elementBytes(input)};
}

// (grad_output, input, weight, ..., transposed at 7, ..., output_mask at 10)
OpCost convolutionBackward(const Inputs& in) {
  std::string_view mask = in.value(10);
  double gradients = mask.empty() ? kUnknown : 0;
  for (int i = 0; i < 2; ++i) gradients += contains(takePart(mask, ","), "True") ? 1 : 0;
  return convolutionGradients(in, 0, 1, gradients, in.value(7) == "True");
}

// Query, key and value are the inputs from `query` on. Their last axis is the features, and
// `sequenceAxis` counts from the end.
OpCost attention(const Inputs& in, size_t query, bool causal, size_t sequenceAxis = 2) {
  const double features = in.sizeFromEnd(query, 1);
  const double valueFeatures = in.sizeFromEnd(query + 2, 1);
  const double rows = in.elements(query) / features;
  const double scores = rows * in.sizeFromEnd(query + 1, sequenceAxis) * (causal ? 0.5 : 1);
  const double bytes = (in.elements(query) + in.elements(query + 1) + in.elements(query + 2) +
                        rows * valueFeatures) *
                       in.elementBytes(query);
  // The backward pass computes the scores again, and has four more products.
  if (query > 0) return {2 * scores * (3 * features + 2 * valueFeatures), 2 * bytes};
  return {2 * scores * (features + valueFeatures), bytes};
}

// The place of "is_causal" among an attention op's arguments.
size_t causalFlagOf(std::string_view name) {
  const bool backward = name.ends_with("_backward");
  if (contains(name, "_for_cpu")) return backward ? 7 : 4;
  if (contains(name, "_overrideable")) return backward ? 13 : 5;
  if (contains(name, "_flash_")) return backward ? 11 : 4;
  if (contains(name, "_efficient_")) return backward ? 11 : 6;
  if (contains(name, "_cudnn_")) return backward ? 14 : 6;
  return 5;
}

// The kernels' own ops, whose inputs are [batch, sequence, heads, features].
struct DirectAttention {
  std::string_view name;
  size_t query;
  size_t causalFlag;
};

constexpr auto kDirectAttentions = std::to_array<DirectAttention>({
    {"_flash_attention_forward", 0, 8},
    {"_flash_attention_backward", 1, 11},
    {"_efficient_attention_forward", 0, 8},
    {"_flash_attn_forward", 0, 5},
    {"_flash_attn_backward", 1, 11},
});

// Each row of the left factor meets one group's matrix. Where only the left has groups, they share
// the right's columns out among them.
OpCost groupedProduct(const Inputs& in) {
  OpCost cost = matrixProduct(in, 0);
  if (in.rank(0) == 3 && in.rank(1) == 2) cost.flops /= in.size(0, 0);
  return cost;
}

std::optional<OpCost> costOf(const Trace& trace, std::string_view name, const EventRef& op,
                             const EventRef* caller) {
  if (isAnyOf(name, {"mm", "bmm", "_scaled_mm", "_scaled_mm_v2", "_int_mm"}))
    return matrixProduct({trace, op}, 0);
  if (isAnyOf(name, {"addmm", "baddbmm", "_addmm_activation"}))
    return matrixProduct({trace, op}, 1);
  if (isAnyOf(name, {"_grouped_mm", "_scaled_grouped_mm", "_scaled_grouped_mm_v2"}))
    return groupedProduct({trace, op});
  for (const DirectAttention& direct : kDirectAttentions) {
    if (name != direct.name) continue;
    const Inputs in(trace, op);
    // Packed sequences have three axes, and lengths that no shape gives.
    if (in.rank(direct.query) == 4)
      return attention(in, direct.query, isAnyOf(in.value(direct.causalFlag), {"True", "1", "2"}),
                       3);
  }
  if (name == "convolution") return convolution({trace, op});
  if (name == "convolution_backward") return convolutionBackward({trace, op});
  // Before 2022 each gradient had its own op, and only the caller recorded all three shapes.
  if (isAnyOf(name, {"cudnn_convolution_backward_input", "cudnn_convolution_backward_weight"}) &&
      caller != nullptr) {
    return convolutionGradients({trace, *caller}, 1, 0, 1);
  }
  if (startsWithAny(name, {"scaled_dot_product_attention", "_scaled_dot_product_"})) {
    const Inputs in(trace, op);
    return attention(in, name.ends_with("_backward") ? 1 : 0,
                     in.value(causalFlagOf(name)) == "True");
  }
  return {};
}

}  // namespace

Precision torchPrecision(std::string_view inputTypes) {
  // The factors are among the first three inputs. Later ones are scales, masks or seeds.
  std::string factors;
  for (int i = 0; i < 3; ++i) factors += takePart(inputTypes, ",");
  if (contains(factors, "Float4")) return Precision::k4;
  if (containsAny(factors, {"Float8", "signed char"})) return Precision::k8;
  if (containsAny(factors, {"Half", "BFloat16"})) return Precision::k16;
  return contains(factors, "double") ? Precision::k64 : Precision::k32;
}

double firstInputBytes(const Trace& trace, const EventRef& op) {
  const Inputs in(trace, op);
  return in.elements(0) * in.elementBytes(0);
}

double torchElementBytes(std::string_view type) {
  const std::string name = foldCase(lastPart(type, "::"));
  if (isAnyOf(name, {"half", "fp16", "bfp16", "bfloat16", "short", "short int"})) return 2;
  if (isAnyOf(name, {"float", "fp32", "int", "int32"})) return 4;
  if (isAnyOf(name, {"double", "long", "long int"})) return 8;
  return isAnyOf(name, {"bool", "byte", "char", "unsigned char", "signed char"}) ||
                 startsWithAny(name, {"float8", "float4"})
             ? 1
             : kUnknown;
}

std::optional<OpCost> torchOpCost(const Trace& trace, const EventRef& op, const EventRef* caller) {
  std::string_view name = trace.name(op);
  if (!isAnyOf(takePart(name, "::"), {"aten", "flash_attn"})) return {};
  const std::optional<OpCost> cost = costOf(trace, name, op, caller);
  return cost && std::isfinite(cost->flops) ? cost : std::nullopt;
}

}  // namespace tracelane
