#include "core/hlo/hlo_attributes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/json_writer.h"
#include "core/base/names.h"

namespace tracelane {
namespace {

namespace hlo = proto::hlo;

template <class Items, class Describe>
std::string joinEach(const Items& items, std::string_view separator, Describe describe) {
  std::string text;
  bool isFirst = true;
  for (const auto& item : items)
    text.append(std::exchange(isFirst, false) ? "" : separator).append(describe(item));
  return text;
}

template <class Numbers>
std::string braced(const Numbers& numbers) {
  return '{' + joinNumbers(numbers) + '}';
}

// Devices that are numbered in order, then reshaped and transposed.
template <class Numbers>
std::string iotaText(const Numbers& reshape, const Numbers& transpose) {
  const bool isTransposed = !std::is_sorted(transpose.begin(), transpose.end());
  return "<=[" + joinNumbers(reshape) + ']' +
         (isTransposed ? "T(" + joinNumbers(transpose) + ')' : "");
}

std::string windowText(const hlo::Window& window) {
  using Axis = hlo::Window::Axis;
  std::string text;
  const auto add = [&](std::string_view key, std::string_view usual, auto describe) {
    const auto& axes = window.axes();
    if (std::all_of(axes.begin(), axes.end(),
                    [&](const Axis& axis) { return describe(axis) == usual; }))
      return;
    text.append(text.empty() ? "" : " ")
        .append(key)
        .append("=")
        .append(joinEach(axes, "x", describe));
  };
  add("size", "", [](const Axis& axis) { return std::to_string(axis.size()); });
  add("stride", "1", [](const Axis& axis) { return std::to_string(axis.stride()); });
  add("pad", "0_0", [](const Axis& axis) {
    return std::to_string(axis.padding_low()) + '_' + std::to_string(axis.padding_high());
  });
  add("lhs_dilate", "1", [](const Axis& axis) { return std::to_string(axis.base_dilation()); });
  add("rhs_dilate", "1", [](const Axis& axis) { return std::to_string(axis.window_dilation()); });
  add("rhs_reversal", "0",
      [](const Axis& axis) { return std::string(axis.is_reversed() ? "1" : "0"); });
  return '{' + text + '}';
}

// "b01f_01io->b01f"
std::string axisLabels(const hlo::ConvolutionAxes& axes) {
  const auto labels = [](const auto& spatial, std::string_view letters, int64_t first,
                         int64_t second) {
    std::string text(static_cast<size_t>(spatial.size()) + 2, '?');
    const auto put = [&](int64_t axis, char label) {
      if (axis >= 0 && std::cmp_less(axis, text.size())) text[static_cast<size_t>(axis)] = label;
    };
    put(first, letters[0]);
    put(second, letters[1]);
    for (int i = 0; i < spatial.size(); ++i) put(spatial[i], static_cast<char>('0' + i % 10));
    return text;
  };
  return labels(axes.input_spatial(), "bf", axes.input_batch(), axes.input_feature()) + '_' +
         labels(axes.kernel_spatial(), "io", axes.kernel_input_feature(),
                axes.kernel_output_feature()) +
         "->" + labels(axes.output_spatial(), "bf", axes.output_batch(), axes.output_feature());
}

// "mesh['x'=2,'y'=4] {'y'}"
std::string meshText(const hlo::MeshGroups& groups) {
  const auto& axes = groups.mesh().axes();
  const auto describe = [](auto& axis) {
    return '\'' + axis.name() + "'=" + std::to_string(axis.size());
  };
  const auto nameOf = [&](const hlo::MeshGroups::Choice& choice) {
    const int64_t index = choice.axis_index();
    return '\'' + (index >= 0 && index < axes.size() ? axes[static_cast<int>(index)].name() : "?") +
           '\'';
  };
  return "mesh[" + joinEach(axes, ",", describe) + "] {" + joinEach(groups.chosen(), ",", nameOf) +
         '}';
}

class AttributeList {
 public:
  AttributeList(const HloProgram& program, const HloInstruction& instruction)
      : program_(&program), instruction_(&instruction), message_(instruction.message) {}

  std::string build() && {
    addCollective();
    addLayoutChange();
    addContraction();
    addIndexing();
    addSettings();
    addCalls();
    if (message_->has_sharding()) add("sharding", shardingText(message_->sharding()));
    if (!message_->control_predecessor_ids().empty()) {
      add("control-predecessors",
          '{' + joinEach(message_->control_predecessor_ids(), ", ", [&](int64_t id) {
            const HloInstruction* earlier = program_->findById(id);
            return '%' + std::string(earlier != nullptr ? earlier->name : "?");
          }) + '}');
    }
    return std::move(text_);
  }

 private:
  void add(std::string_view key, std::string_view value) {
    text_.append(", ").append(key).append("=").append(value);
  }
  template <class Numbers>
  void addIfAny(std::string_view key, const Numbers& numbers) {
    if (!numbers.empty()) add(key, braced(numbers));
  }
  [[nodiscard]] bool is(TextList opcodes) const { return isAnyOf(instruction_->opcode, opcodes); }

  void addCollective() {
    if (message_->channel_id() > 0) add("channel_id", std::to_string(message_->channel_id()));
    const hlo::DeviceGroups& listed = message_->device_groups();
    const auto& groups = listed.groups().empty() ? message_->replica_groups() : listed.groups();
    const hlo::DeviceGroups::Iota& iota =
        listed.has_iota() ? listed.iota() : message_->iota_device_groups();
    if (message_->has_mesh_groups()) {
      add("replica_groups", meshText(message_->mesh_groups()));
    } else if (iota.group_count() > 0) {
      add("replica_groups", '[' + std::to_string(iota.group_count()) + ',' +
                                std::to_string(iota.group_size()) + ']' +
                                iotaText(iota.reshape(), iota.transpose()));
    } else if (!groups.empty() || message_->has_device_groups()) {
      add("replica_groups",
          '{' + joinEach(groups, ",", [](auto& group) { return braced(group.values()); }) + '}');
    }
    if (!message_->source_target_pairs().empty()) {
      add("source_target_pairs",
          '{' + joinEach(message_->source_target_pairs(), ",", [](auto& pair) {
            return braced(std::array{pair.first(), pair.second()});
          }) + '}');
    }
  }

  void addLayoutChange() {
    if (is({"get-tuple-element"})) add("index", std::to_string(message_->tuple_index()));
    if (is({"iota"})) {
      add("iota_dimension", joinNumbers(message_->dimensions()));
    } else if (!message_->dimensions().empty() || is({"broadcast", "reduce", "transpose"})) {
      add("dimensions", braced(message_->dimensions()));
    }
    if (is({"slice"})) {
      const auto& slices = message_->slices();
      const bool strides =
          std::any_of(slices.begin(), slices.end(), [](auto& each) { return each.third() != 1; });
      add("slice", '{' + joinEach(slices, ", ", [&](auto& each) {
                     return '[' + std::to_string(each.first()) + ':' +
                            std::to_string(each.second()) +
                            (strides ? ':' + std::to_string(each.third()) : "") + ']';
                   }) + '}');
    }
    addIfAny("dynamic_slice_sizes", message_->dynamic_slice_sizes());
    if (is({"pad"})) {
      const auto& axes = message_->padding().axes();
      const bool spreads =
          std::any_of(axes.begin(), axes.end(), [](auto& each) { return each.third() != 0; });
      add("padding", joinEach(axes, "x", [&](auto& each) {
            return std::to_string(each.first()) + '_' + std::to_string(each.second()) +
                   (spreads ? '_' + std::to_string(each.third()) : "");
          }));
    }
  }

  void addContraction() {
    if (!message_->window().axes().empty()) add("window", windowText(message_->window()));
    if (message_->has_convolution_axes())
      add("dim_labels", axisLabels(message_->convolution_axes()));
    if (message_->feature_group_count() > 1)
      add("feature_group_count", std::to_string(message_->feature_group_count()));
    if (message_->batch_group_count() > 1)
      add("batch_group_count", std::to_string(message_->batch_group_count()));
    if (!message_->has_dot_axes()) return;
    const hlo::DotAxes& axes = message_->dot_axes();
    addIfAny("lhs_batch_dims", axes.lhs_batch());
    add("lhs_contracting_dims", braced(axes.lhs_contracting()));
    addIfAny("rhs_batch_dims", axes.rhs_batch());
    add("rhs_contracting_dims", braced(axes.rhs_contracting()));
  }

  void addIndexing() {
    const bool gathers = message_->has_gather_axes();
    if (!gathers && !message_->has_scatter_axes()) return;
    const hlo::IndexAxes& axes = gathers ? message_->gather_axes() : message_->scatter_axes();
    add(gathers ? "offset_dims" : "update_window_dims", braced(axes.window()));
    add(gathers ? "collapsed_slice_dims" : "inserted_window_dims", braced(axes.collapsed()));
    add(gathers ? "start_index_map" : "scatter_dims_to_operand_dims", braced(axes.index_map()));
    addIfAny(gathers ? "operand_batching_dims" : "input_batching_dims", axes.operand_batching());
    addIfAny(gathers ? "start_indices_batching_dims" : "scatter_indices_batching_dims",
             axes.indices_batching());
    add("index_vector_dim", std::to_string(axes.index_vector()));
    if (gathers) add("slice_sizes", braced(message_->gather_slice_sizes()));
  }

  void addSettings() {
    if (message_->uses_global_device_ids()) add("use_global_device_ids", "true");
    if (message_->is_stable()) add("is_stable", "true");
    if (!message_->comparison_direction().empty())
      add("direction", message_->comparison_direction());
    if (!message_->fusion_kind().empty()) add("kind", message_->fusion_kind());
    if (message_->custom_call_target().empty()) return;
    add("custom_call_target", "");
    appendJsonString(text_, message_->custom_call_target());
  }

  void addCalls() {
    const std::vector<uint32_t>& called = instruction_->called;
    if (called.empty()) return;
    const auto nameOf = [&](uint32_t index) {
      return '%' + std::string(program_->computations()[index].name);
    };
    if (is({"while"}) && called.size() == 2) {
      add("condition", nameOf(called[1]));
      add("body", nameOf(called[0]));
    } else if (is({"select-and-scatter"}) && called.size() == 2) {
      add("select", nameOf(called[0]));
      add("scatter", nameOf(called[1]));
    } else if (is({"conditional", "custom-call"})) {
      add(is({"conditional"}) ? "branch_computations" : "called_computations",
          '{' + joinEach(called, ", ", nameOf) + '}');
    } else {
      add(is({"fusion"}) || instruction_->opcode.starts_with("async") ? "calls" : "to_apply",
          joinEach(called, ", ", nameOf));
    }
  }

  const HloProgram* program_;
  const HloInstruction* instruction_;
  const hlo::Instruction* message_;
  std::string text_;
};

}  // namespace

std::string attributesText(const HloProgram& program, const HloInstruction& instruction) {
  return AttributeList(program, instruction).build();
}

// NOLINTBEGIN(misc-no-recursion): the parser bounds how deep they nest.
std::string shardingText(const hlo::Sharding& sharding) {
  enum Type : uint8_t { kReplicated, kOnOneDevice, kTuple, kTiled, kManual };
  switch (sharding.type()) {
    case kReplicated:
      return "{replicated}";
    case kOnOneDevice:
      return "{maximal device=" + joinNumbers(sharding.devices()) + '}';
    case kTuple:
      return '{' +
             joinEach(sharding.members(), ", ", [](auto& member) { return shardingText(member); }) +
             '}';
    case kTiled:
      return "{devices=[" + joinNumbers(sharding.tile_counts()) + ']' +
             (sharding.devices().empty()
                  ? iotaText(sharding.iota_reshape(), sharding.iota_transpose())
                  : joinNumbers(sharding.devices())) +
             (sharding.replicates_last_tile() ? " last_tile_dim_replicate}" : "}");
    case kManual:
      return "{manual}";
    default:
      return "{unknown}";
  }
}
// NOLINTEND(misc-no-recursion)

}  // namespace tracelane
