#include "core/model/memory/planned_memory.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/base/text.h"
#include "core/dialects/owner_names.h"
#include "core/hlo/buffer_plan.h"

namespace tracelane {
namespace {

using Group = BufferPlan::Group;

BlockOwner ownerOf(const HloProgram& program, const BufferPlan::Buffer& buffer) {
  if (buffer.instruction == nullptr) return {};
  const HloInstruction& instruction = *buffer.instruction;
  BlockOwner owner{
      .op = std::string(instruction.opName.empty() ? instruction.opcode
                                                   : lastPart(instruction.opName, "/")),
      .source = instruction.source(),
      .shape = buffer.shape,
      .instruction = std::string(instruction.name)};
  const OpScopes scopes = readOpScopes(instruction.opName);
  for (const std::string& name : scopes.names)
    owner.module.append(owner.module.empty() ? "" : "/").append(name);
  for (const std::string& frame : program.stackOf(instruction))
    owner.stack.append(owner.stack.empty() ? "" : "\n").append(frame);
  if (scopes.backward) {
    owner.phase = Phase::kBackward;
  } else if (isDifferentiated(instruction.opName)) {
    owner.phase = Phase::kForward;
  }
  return owner;
}

// A value of the forward pass that the backward pass reads is an activation, and one of the
// backward pass that something later reads is a gradient.
BlockRole roleOfTemporary(const HloProgram& program, const HloInstruction& instruction,
                          Phase phase) {
  constexpr size_t kMostUsersTried = 16;
  if (phase == Phase::kUnknown) return BlockRole::kTemporary;
  std::vector<InstructionIndex> users;
  const auto addUsers = [&](const HloInstruction& of) {
    const size_t count = std::min(of.users.size(), kMostUsersTried - users.size());
    users.insert(users.end(), of.users.begin(), of.users.begin() + static_cast<ptrdiff_t>(count));
  };
  addUsers(instruction);
  for (size_t i = 0; i < users.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    const HloInstruction& user = program.instructions()[users[i]];
    if (isAnyOf(user.opcode, {"bitcast", "get-tuple-element", "tuple"})) {
      addUsers(user);
    } else if (readOpScopes(user.opName).backward) {
      if (phase == Phase::kForward) return BlockRole::kActivation;
    } else if (phase == Phase::kBackward && !user.opName.empty() &&
               !isDifferentiated(user.opName)) {
      return BlockRole::kGradient;
    }
  }
  return BlockRole::kTemporary;
}

BlockRole roleOf(const HloProgram& program, const BufferPlan::Buffer& buffer,
                 const BlockOwner& owner) {
  switch (buffer.group) {
    case Group::kParameter:
      return roleOfArgument(buffer.instruction != nullptr ? buffer.instruction->opName : "");
    case Group::kOutput:
      return BlockRole::kOutput;
    case Group::kConstant:
      return BlockRole::kConstant;
    default:
      return buffer.instruction != nullptr
                 ? roleOfTemporary(program, *buffer.instruction, owner.phase)
                 : BlockRole::kTemporary;
  }
}

MemoryMap mapSpace(ProgramFile& file, int64_t space) {
  const HloProgram& program = file.parsed();
  const BufferPlan plan = planBuffers(program, space);
  MemoryMap map{.source = MemoryMap::Source::kProgram,
                .name = std::string(file.label()),
                .program = std::string(file.label()),
                .usedBytes = plan.usedBytes,
                .instructions = plan.events,
                .peak = plan.peak};
  if (space != 0) map.name += ", memory space " + std::to_string(space);
  if (map.instructions.empty()) map.instructions.emplace_back();
  for (const BufferPlan::Buffer& buffer : plan.buffers) {
    const BlockOwner& owner = map.owners.emplace_back(ownerOf(program, buffer));
    map.blocks.push_back({.bytes = buffer.bytes,
                          .paddingBytes = buffer.bytes - buffer.unpaddedBytes,
                          .address = static_cast<uint64_t>(buffer.offsetBytes),
                          .born = buffer.allocatedAt,
                          .freed = buffer.freedAt,
                          .owner = static_cast<uint32_t>(map.blocks.size()),
                          .role = roleOf(program, buffer, owner)});
  }
  map.reservedBytes.assign(map.momentCount(), plan.totalBytes);
  return map;
}

}  // namespace

std::vector<MemoryMap> mapPlannedMemory(ProgramFile& file) {
  std::vector<MemoryMap> maps;
  for (const int64_t space : memorySpacesOf(file.parsed())) maps.push_back(mapSpace(file, space));
  return maps;
}

}  // namespace tracelane
