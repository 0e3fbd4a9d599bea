#include "core/hlo/hlo_program.h"

#include <algorithm>
#include <array>

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/wire.h"

namespace tracelane {
namespace {

// Field numbers are those of xla/service/hlo.proto and xla/xla_data.proto.

WireField fieldOf(std::string_view message, uint32_t number) {
  for (WireReader fields(message); fields.next();) {
    if (fields->number == number) return *fields;
  }
  return {};
}

std::vector<std::string_view> messagesOf(std::string_view message, uint32_t number) {
  std::vector<std::string_view> found;
  for (WireReader fields(message); fields.next();) {
    if (fields->is(number, WireType::kBytes)) found.push_back(fields->bytes);
  }
  return found;
}

// A repeated integer field, packed or not.
std::vector<uint64_t> numbersOf(std::string_view message, uint32_t number) {
  std::vector<uint64_t> numbers;
  for (WireReader fields(message); fields.next();) {
    if (fields->number != number) continue;
    if (fields->type != WireType::kBytes) numbers.push_back(fields->value);
    unsigned shift = 0;
    for (const char byte : fields->bytes) {
      if (shift == 0) numbers.push_back(0);
      if (shift < 64) numbers.back() |= static_cast<uint64_t>(byte & 0x7f) << shift;
      shift = (byte & 0x80) != 0 ? shift + 7 : 0;
    }
  }
  return numbers;
}

struct ElementType {
  const char* name;
  int bytes;
};

ElementType elementTypeOf(std::string_view shape) {
  static constexpr auto kTypes = std::to_array<ElementType>({{"", 0},
                                                             {"pred", 1},
                                                             {"s8", 1},
                                                             {"s16", 2},
                                                             {"s32", 4},
                                                             {"s64", 8},
                                                             {"u8", 1},
                                                             {"u16", 2},
                                                             {"u32", 4},
                                                             {"u64", 8},
                                                             {"f16", 2},
                                                             {"f32", 4},
                                                             {"f64", 8},
                                                             {"", 0},
                                                             {"", 0},
                                                             {"c64", 8},
                                                             {"bf16", 2},
                                                             {"token", 0},
                                                             {"c128", 16}});
  const uint64_t code = fieldOf(shape, 2).value;
  return code < kTypes.size() ? kTypes[code] : ElementType{"narrow", 1};
}

double elementCount(std::string_view shape) {
  double count = 1;
  for (const uint64_t size : numbersOf(shape, 3)) count *= static_cast<double>(size);
  return count;
}

// A tuple's members, or the one array.
std::vector<std::string_view> arraysOf(std::string_view shape) {
  std::vector<std::string_view> members = messagesOf(shape, 4);
  if (members.empty()) members.push_back(shape);
  return members;
}

double sizeBytes(std::string_view shape) {
  double bytes = 0;
  for (const std::string_view array : arraysOf(shape)) {
    bytes += elementCount(array) * elementTypeOf(array).bytes;
  }
  return bytes;
}

void separate(std::string& text, std::string_view separator) {
  if (text.back() != '(' && text.back() != '[' && text.back() != ' ') text += separator;
}

HloInstruction readInstruction(std::string_view message) {
  HloInstruction instruction{.operands = numbersOf(message, 36),
                             .calledComputations = numbersOf(message, 38)};
  for (WireReader fields(message); fields.next();) {
    const std::string_view bytes = fields->bytes;
    if (fields->number == 1) instruction.name = bytes;
    if (fields->number == 2) instruction.opcode = bytes;
    if (fields->number == 3) instruction.shape = bytes;
    if (fields->number == 16) instruction.convolutionDimensions = bytes;
    if (fields->number == 30) instruction.dotDimensions = bytes;
    if (fields->number != 7) continue;
    instruction.opType = fieldOf(bytes, 1).bytes;
    instruction.opName = fieldOf(bytes, 2).bytes;
    instruction.sourceFile = fieldOf(bytes, 3).bytes;
    instruction.sourceLine = fieldOf(bytes, 4).value;
    instruction.stackFrame = fieldOf(bytes, 15).value;
  }
  return instruction;
}

}  // namespace

HloProgram::HloProgram(std::string_view hloProto) {
  const std::string_view module = fieldOf(hloProto, 1).bytes;
  for (const std::string_view computation : messagesOf(module, 3)) readComputation(computation);
  resolveSources(fieldOf(module, 17).bytes);
}

void HloProgram::readComputation(std::string_view message) {
  const auto computation = static_cast<uint32_t>(computations_.size());
  const auto from = static_cast<uint32_t>(instructions_.size());
  for (const std::string_view bytes : messagesOf(message, 2)) {
    const auto index = static_cast<uint32_t>(instructions_.size());
    HloInstruction& instruction = instructions_.emplace_back(readInstruction(bytes));
    instruction.computation = computation;
    byName_.add(hashBytes(instruction.name), index);
    // Newer ids carry their computation's in the upper half, which operand lists may leave out.
    byId_.add(pairKey(computation, static_cast<uint32_t>(fieldOf(bytes, 35).value)), index);
  }
  computationById_.add(fieldOf(message, 5).value, computation);
  computations_.push_back({from, static_cast<uint32_t>(instructions_.size())});
}

void HloProgram::resolveSources(std::string_view stackFrameIndex) {
  const std::vector<std::string_view> files = messagesOf(stackFrameIndex, 1);
  const std::vector<std::string_view> locations = messagesOf(stackFrameIndex, 3);
  const std::vector<std::string_view> frames = messagesOf(stackFrameIndex, 4);
  // Ids count from 1.
  const auto entry = [](const std::vector<std::string_view>& list, uint64_t id) {
    return id - 1 < list.size() ? list[id - 1] : std::string_view();
  };
  for (HloInstruction& instruction : instructions_) {
    if (!instruction.sourceFile.empty()) continue;
    const std::string_view location =
        entry(locations, fieldOf(entry(frames, instruction.stackFrame), 1).value);
    instruction.sourceFile = entry(files, fieldOf(location, 1).value);
    instruction.sourceLine = fieldOf(location, 3).value;
  }
}

const HloInstruction* HloProgram::find(std::string_view name) const {
  const uint32_t index = byName_.find(hashBytes(name));
  return index == KeyTable::kAbsent ? nullptr : &instructions_[index];
}

const HloInstruction* HloProgram::operand(const HloInstruction& of, size_t position) const {
  if (position >= of.operands.size()) return nullptr;
  const uint32_t index =
      byId_.find(pairKey(of.computation, static_cast<uint32_t>(of.operands[position])));
  return index == KeyTable::kAbsent ? nullptr : &instructions_[index];
}

std::string HloProgram::expression(const HloInstruction& instruction) const {
  const std::vector<std::string_view> arrays = arraysOf(instruction.shape);
  std::string text = "%";
  text.append(instruction.name).append(arrays.size() > 1 ? " = (" : " = ");
  for (const std::string_view array : arrays) {
    separate(text, ", ");
    text.append(elementTypeOf(array).name).append("[");
    for (const uint64_t size : numbersOf(array, 3)) {
      separate(text, ",");
      appendUnsigned(text, size);
    }
    text += ']';
  }
  text.append(arrays.size() > 1 ? ") " : " ").append(instruction.opcode).append("(");
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    separate(text, ", ");
    const HloInstruction* input = operand(instruction, i);
    text.append("%").append(input != nullptr ? input->name : "?");
  }
  return text + ')';
}

std::optional<double> HloProgram::ownFlops(const HloInstruction& instruction) const {
  const std::string_view opcode = instruction.opcode;
  const double outputs = elementCount(arraysOf(instruction.shape)[0]);
  if (isAnyOf(opcode,
              {"parameter", "constant", "bitcast", "bitcast-convert", "broadcast", "reshape",
               "transpose", "copy", "slice", "dynamic-slice", "dynamic-update-slice", "concatenate",
               "pad", "reverse", "gather", "iota", "tuple", "get-tuple-element"})) {
    return 0;
  }
  if (isAnyOf(opcode,
              {"custom-call", "fusion", "while", "conditional", "call", "sort", "fft", "scatter"}))
    return {};
  const bool convolution = opcode == "convolution";
  if (!convolution && !isAnyOf(opcode, {"dot", "reduce", "reduce-window"})) return outputs;

  const HloInstruction* input = operand(instruction, convolution ? 1 : 0);
  if (input == nullptr) return {};
  if (opcode.starts_with("reduce")) return elementCount(input->shape);
  const std::vector<uint64_t> sizes = numbersOf(input->shape, 3);
  const auto size = [&](uint64_t axis) {
    return axis < sizes.size() && sizes[axis] > 0 ? static_cast<double>(sizes[axis]) : 1;
  };
  if (convolution) {
    const uint64_t outputFeatureAxis = fieldOf(instruction.convolutionDimensions, 4).value;
    return 2 * outputs * elementCount(input->shape) / size(outputFeatureAxis);
  }
  double flops = 2 * outputs;
  for (const uint64_t contracted : numbersOf(instruction.dotDimensions, 1)) {
    flops *= size(contracted);
  }
  return flops;
}

std::optional<double> HloProgram::flops(const HloInstruction& instruction) const {
  if (instruction.opcode != "fusion") return ownFlops(instruction);
  if (instruction.calledComputations.empty()) return {};
  const uint32_t fused = computationById_.find(instruction.calledComputations[0]);
  if (fused == KeyTable::kAbsent) return {};
  double sum = 0;
  for (uint32_t i = computations_[fused].from; i < computations_[fused].to; ++i) {
    const std::optional<double> part = ownFlops(instructions_[i]);
    if (!part) return {};
    sum += *part;
  }
  return sum;
}

int HloProgram::factorElementBytes(const HloInstruction& instruction) const {
  const auto ownBytes = [&](const HloInstruction& each) {
    const HloInstruction* factor =
        isAnyOf(each.opcode, {"dot", "convolution"}) ? operand(each, 0) : nullptr;
    return factor != nullptr ? elementTypeOf(factor->shape).bytes : 0;
  };
  int bytes = ownBytes(instruction);
  if (instruction.opcode != "fusion" || instruction.calledComputations.empty()) return bytes;
  const uint32_t fused = computationById_.find(instruction.calledComputations[0]);
  if (fused == KeyTable::kAbsent) return 0;
  for (uint32_t i = computations_[fused].from; i < computations_[fused].to; ++i)
    bytes = std::max(bytes, ownBytes(instructions_[i]));
  return bytes;
}

double HloProgram::resultBytes(const HloInstruction& instruction) {
  return sizeBytes(instruction.shape);
}

double HloProgram::bytesAccessed(const HloInstruction& instruction) const {
  double bytes = sizeBytes(instruction.shape);
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    if (const HloInstruction* input = operand(instruction, i)) bytes += sizeBytes(input->shape);
  }
  return bytes;
}

}  // namespace tracelane
