#include "core/xprof/memory_viewer.h"

#include <array>

#include "core/base/ordering.h"
#include "core/base/wording.h"
#include "core/hlo/buffer_plan.h"

namespace tracelane {
namespace {

using Buffer = BufferPlan::Buffer;
using Group = BufferPlan::Group;

// Smaller buffers are listed as one.
constexpr int64_t kLeastListedBytes = 16 << 10;
constexpr std::array kGroupNames = {"Parameter", "Output", "Thread-local", "Constant", "Temporary"};

double mibOf(int64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

std::string nameOf(const Buffer& buffer) {
  return (buffer.instruction != nullptr ? std::string(buffer.instruction->name) : "") +
         buffer.member;
}

void writeOrigin(JsonWriter& out, const HloProgram& program, const Buffer& buffer) {
  out.field("logicalBufferId", buffer.id).field("shapeString", buffer.shape);
  if (buffer.instruction == nullptr) return;
  const HloInstruction& instruction = *buffer.instruction;
  std::string stack;
  for (const std::string& frame : program.stackOf(instruction)) stack += frame + '\n';
  out.field("tfOpName", instruction.opName)
      .key("sourceInfo")
      .beginObject()
      .field("fileName", instruction.sourceFile);
  out.field("lineNumber", instruction.sourceLine).field("stackFrame", stack).endObject();
}

void writeHeapObject(JsonWriter& out, const HloProgram& program, const Buffer& buffer,
                     size_t place) {
  out.beginObject().field("numbered", place).field("logicalBufferSizeMib", mibOf(buffer.bytes));
  out.field("unpaddedShapeMib", mibOf(buffer.unpaddedBytes));
  if (buffer.id < 0) {
    out.field("logicalBufferId", -1)
        .field("label", sentence("small (<{} bytes)", {std::to_string(kLeastListedBytes)}))
        .endObject();
    return;
  }
  const HloInstruction* instruction = buffer.instruction;
  out.field("label", sentence("{}: {} # {}", {nameOf(buffer), buffer.shape,
                                              instruction != nullptr ? instruction->opName : ""}));
  out.field("instructionName", nameOf(buffer))
      .field("groupName", kGroupNames[static_cast<size_t>(buffer.group)]);
  writeOrigin(out.field("opCode", instruction != nullptr ? instruction->opcode : ""), program,
              buffer);
  out.endObject();
}

void writePeak(JsonWriter& out, const HloProgram& program, const BufferPlan& plan) {
  std::vector<Buffer> live;
  Buffer small{.id = -1};
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.allocatedAt > plan.peak || buffer.freedAt <= plan.peak) continue;
    if (buffer.bytes >= kLeastListedBytes) {
      live.push_back(buffer);
    } else {
      small.bytes += buffer.bytes;
    }
  }
  if (small.bytes > 0) live.push_back(small);
  const std::vector<uint32_t> bySize = sortedIndexes(
      live.size(), [&](uint32_t a, uint32_t b) { return live[a].bytes > live[b].bytes; });
  out.key("maxHeap").beginArray();
  for (size_t i = 0; i < live.size(); ++i) writeHeapObject(out, program, live[i], i);
  out.endArray().key("maxHeapBySize").beginArray();
  for (const uint32_t i : bySize) writeHeapObject(out, program, live[i], i);
  out.endArray().key("bySizeToMaxHeap").beginArray();
  for (const uint32_t i : bySize) out.value(i);
  out.endArray().key("maxHeapToBySize").beginArray();
  for (const uint32_t i : ascendingIndexes(bySize)) out.value(i);
  out.endArray();
}

// A value before each event, and a last one after all.
void writeSeries(JsonWriter& out, const BufferPlan& plan) {
  int64_t lasting = 0;
  std::vector<int64_t> paddingChanges(plan.usedBytes.size());
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.group != Group::kTemporary) {
      lasting += buffer.bytes;
      continue;
    }
    paddingChanges[buffer.allocatedAt] += buffer.bytes - buffer.unpaddedBytes;
    if (buffer.freedAt != BufferPlan::kNever)
      paddingChanges[buffer.freedAt] -= buffer.bytes - buffer.unpaddedBytes;
  }
  std::partial_sum(paddingChanges.begin(), paddingChanges.end(), paddingChanges.begin());
  const auto unpadded = [&](size_t event) { return plan.usedBytes[event] - paddingChanges[event]; };
  out.key("heapSizes").beginArray().value(mibOf(lasting));
  for (size_t i = 0; i < plan.events.size(); ++i) out.value(mibOf(plan.usedBytes[i]));
  out.endArray().key("unpaddedHeapSizes").beginArray().value(mibOf(lasting));
  for (size_t i = 0; i < plan.events.size(); ++i) out.value(mibOf(unpadded(i)));
  out.endArray().key("hloInstructionNames").beginArray();
  for (const std::string_view name : plan.events) out.value(name);
  out.value("").endArray().field("peakHeapMib", mibOf(plan.peakBytes()));
  out.field("peakUnpaddedHeapMib", mibOf(unpadded(plan.peak)))
      .field("peakHeapSizePosition", plan.peak);
}

void writeLifetimes(JsonWriter& out, const HloProgram& program, const BufferPlan& plan) {
  const auto endOf = [&](const Buffer& buffer) {
    return std::min<size_t>(buffer.freedAt, plan.usedBytes.size() - 1);
  };
  out.key("logicalBufferSpans").beginObject();
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.group != Group::kTemporary) continue;
    out.key(std::to_string(buffer.id))
        .beginObject()
        .field("start", buffer.allocatedAt)
        .field("limit", endOf(buffer))
        .endObject();
  }
  out.endObject().key("bufferBlocks").beginArray();
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.group != Group::kTemporary) continue;
    out.beginObject()
        .field("name", nameOf(buffer))
        .field("offset", buffer.offsetBytes)
        .field("size", buffer.bytes);
    out.field("unpaddedSize", buffer.unpaddedBytes)
        .field("startStep", buffer.allocatedAt)
        .field("endStep", endOf(buffer));
    writeOrigin(out.field("category", "Temporary"), program, buffer);
    out.endObject();
  }
  out.endArray().key("indefiniteLifetimes").beginArray();
  for (const Buffer& buffer : plan.buffers) {
    if (buffer.group == Group::kTemporary) continue;
    const std::string id = std::to_string(buffer.id);
    out.beginObject()
        .field("id", id)
        .field("sizeMib", mibOf(buffer.bytes))
        .field("commonShape", buffer.shape)
        .key("attributes")
        .beginArray();
    if (buffer.group == Group::kParameter) out.value("entry computation parameter");
    if (buffer.group == Group::kOutput) out.value("may-be live out");
    if (buffer.group != Group::kThreadLocal) out.value("reusable");
    out.endArray()
        .key("logicalBuffers")
        .beginArray()
        .beginObject()
        .field("id", id)
        .field("shape", buffer.shape);
    out.field("sizeMib", mibOf(buffer.bytes))
        .field("hloName", nameOf(buffer))
        .endObject()
        .endArray()
        .endObject();
  }
  out.endArray();
}

}  // namespace

void writeMemoryViewer(JsonWriter& out, const HloProgram& program, int64_t memorySpace) {
  const BufferPlan plan = planBuffers(program, memorySpace);
  out.beginObject().field("moduleName", program.name());
  out.field("entryComputationName", program.entry() != nullptr ? program.entry()->name : "");
  writeSeries(out, plan);
  writePeak(out, program, plan);
  writeLifetimes(out, program, plan);
  out.field("totalBufferAllocationMib", mibOf(plan.totalBytes))
      .field("indefiniteBufferAllocationMib", mibOf(plan.lastingBytes));
  out.field("entryComputationParametersMib", mibOf(plan.parameterBytes))
      .field("maybeLiveOutMib", mibOf(plan.outputBytes));
  out.field("nonReusableMib", mibOf(plan.unreusableBytes)).endObject();
}

}  // namespace tracelane
