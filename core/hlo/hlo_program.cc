#include "core/hlo/hlo_program.h"

#include <google/protobuf/arena.h>

#include <algorithm>

#include "core/base/ordering.h"
#include "proto/hlo.pb.h"

namespace tracelane {
namespace {

namespace hlo = proto::hlo;

constexpr size_t kMostStackFrames = 200;

struct Frame {
  std::string_view file;
  std::string_view function;
  int64_t line = 0;
  int64_t callerId = 0;
};

Frame frameOf(const hlo::StackIndex& index, int64_t id) {
  const auto holds = [](const auto& list, int64_t each) {
    return each >= 1 && each <= list.size();
  };
  const auto at = [](const auto& list, int64_t each) -> auto& {
    return list[static_cast<int>(each - 1)];
  };
  if (!holds(index.frames(), id)) return {};
  const hlo::Triple& frame = at(index.frames(), id);
  if (!holds(index.locations(), frame.first())) return {};
  const hlo::Triple& place = at(index.locations(), frame.first());
  const auto text = [&](const auto& list, int64_t each) {
    return holds(list, each) ? std::string_view(at(list, each)) : std::string_view();
  };
  return {text(index.file_names(), place.first()), text(index.function_names(), place.second()),
          place.third(), frame.second()};
}

// Newer ids carry their computation's in the upper half, which lists of operands may leave out.
uint64_t localKey(uint32_t computation, int64_t id) {
  return pairKey(computation, static_cast<uint32_t>(id));
}

}  // namespace

struct HloProgram::Storage {
  google::protobuf::Arena arena;
};

std::string HloInstruction::source() const {
  return sourceFile.empty() ? "" : std::string(sourceFile) + ':' + std::to_string(sourceLine);
}

HloProgram::HloProgram(std::string_view hloProto) : storage_(std::make_unique<Storage>()) {
  auto* parsed = google::protobuf::Arena::CreateMessage<hlo::Program>(&storage_->arena);
  // A failure keeps what came before it.
  static_cast<void>(parsed->ParseFromArray(hloProto.data(), static_cast<int>(hloProto.size())));
  message_ = parsed;
  listInstructions();
  linkInstructions();
}

HloProgram::~HloProgram() = default;

void HloProgram::listInstructions() {
  const hlo::Module& module = message_->module();
  KeyTable turns;
  for (const hlo::Schedule::Sequence& sequence : module.schedule().sequences()) {
    for (const int64_t id : sequence.instruction_ids().values())
      turns.add(localKey(static_cast<uint32_t>(sequence.computation_id()), id), turns.size());
  }
  for (const hlo::Computation& computation : module.computations()) {
    std::vector<const hlo::Instruction*> ordered;
    for (const hlo::Instruction& each : computation.instructions()) ordered.push_back(&each);
    sortBy(ordered, [&](const hlo::Instruction* each) {
      return turns.find(localKey(static_cast<uint32_t>(computation.id()), each->id()));
    });
    const auto first = static_cast<InstructionIndex>(instructions_.size());
    for (const hlo::Instruction* each : ordered) {
      const hlo::Origin& origin = each->origin();
      Frame frame{.file = origin.source_file(), .line = origin.source_line()};
      if (frame.file.empty()) frame = frameOf(module.stack_index(), origin.stack_frame_id());
      byName_.add(hashBytes(each->name()), static_cast<InstructionIndex>(instructions_.size()));
      byId_.add(static_cast<uint64_t>(each->id()),
                static_cast<InstructionIndex>(instructions_.size()));
      instructions_.push_back({.name = each->name(),
                               .opcode = each->opcode(),
                               .opName = origin.op_name(),
                               .opType = origin.op_type(),
                               .sourceFile = frame.file,
                               .sourceLine = static_cast<uint64_t>(frame.line),
                               .computation = static_cast<uint32_t>(computations_.size()),
                               .message = each});
    }
    computations_.push_back({.name = computation.name(),
                             .first = first,
                             .end = static_cast<InstructionIndex>(instructions_.size()),
                             .isEntry = computation.name() == module.entry_computation_name()});
  }
}

void HloProgram::linkInstructions() {
  const auto& messages = message_->module().computations();
  KeyTable local(instructions_.size());
  for (const HloInstruction& each : instructions_)
    local.add(localKey(each.computation, each.message->id()), indexOf(each));
  KeyTable computationById;
  for (uint32_t i = 0; i < computations_.size(); ++i) {
    const hlo::Computation& computation = messages[static_cast<int>(i)];
    computationById.add(static_cast<uint64_t>(computation.id()), i);
    computations_[i].root = local.find(localKey(i, computation.root_id()));
  }
  for (HloInstruction& each : instructions_) {
    const InstructionIndex index = indexOf(each);
    for (const int64_t id : each.message->operand_ids()) {
      const InstructionIndex input =
          each.operands.emplace_back(local.find(localKey(each.computation, id)));
      if (input == kNoInstruction) continue;
      std::vector<InstructionIndex>& users = instructions_[input].users;
      if (users.empty() || users.back() != index) users.push_back(index);
    }
    for (const int64_t id : each.message->called_computation_ids()) {
      // Callees come first, so no walk down the calls can go round.
      const uint32_t callee = computationById.find(static_cast<uint64_t>(id));
      if (callee >= each.computation) continue;
      each.called.push_back(callee);
      computations_[callee].caller = std::min(computations_[callee].caller, index);
    }
  }
}

std::string_view HloProgram::name() const { return message_->module().name(); }

const HloComputation* HloProgram::entry() const {
  const auto found = std::find_if(computations_.rbegin(), computations_.rend(),
                                  [](const HloComputation& each) { return each.isEntry; });
  if (found != computations_.rend()) return &*found;
  return computations_.empty() ? nullptr : &computations_.back();
}

const HloInstruction* HloProgram::find(std::string_view name) const {
  const InstructionIndex index = byName_.find(hashBytes(name));
  return index == kNoInstruction ? nullptr : &instructions_[index];
}

const HloInstruction* HloProgram::findById(int64_t id) const {
  const InstructionIndex index = byId_.find(static_cast<uint64_t>(id));
  return index == kNoInstruction ? nullptr : &instructions_[index];
}

const HloComputation* HloProgram::findComputation(std::string_view name) const {
  const auto found = std::find_if(computations_.begin(), computations_.end(),
                                  [&](const HloComputation& each) { return each.name == name; });
  return found == computations_.end() ? nullptr : &*found;
}

const HloInstruction* HloProgram::operand(const HloInstruction& of, size_t position) const {
  const bool isKnown = position < of.operands.size() && of.operands[position] != kNoInstruction;
  return isKnown ? &instructions_[of.operands[position]] : nullptr;
}

std::vector<std::string> HloProgram::stackOf(const HloInstruction& instruction) const {
  std::vector<std::string> lines;
  for (int64_t id = instruction.message->origin().stack_frame_id();
       lines.size() < kMostStackFrames;) {
    const Frame frame = frameOf(message_->module().stack_index(), id);
    if (frame.file.empty()) break;
    lines.push_back(std::string(frame.file) + ':' + std::to_string(frame.line) + ':' +
                    std::string(frame.function));
    if (frame.callerId == id) break;
    id = frame.callerId;
  }
  if (lines.empty() && !instruction.sourceFile.empty()) lines.push_back(instruction.source());
  return lines;
}

}  // namespace tracelane
