#pragma once

#include <string>
#include <vector>

#include "core/hlo/hlo_program.h"

namespace tracelane {

// Where the compiler put a program's values in one memory space, and for how long. Its moments are
// the events of the compiler's own simulation, so they give an order and no time.
struct BufferPlan {
  static constexpr uint32_t kNever = UINT32_MAX;

  enum class Group : uint8_t { kParameter, kOutput, kThreadLocal, kConstant, kTemporary };

  struct Buffer {
    int64_t id = 0;
    int64_t bytes = 0;
    int64_t unpaddedBytes = 0;
    // In its allocation.
    int64_t offsetBytes = 0;
    // Null where the program lacks it.
    const HloInstruction* instruction = nullptr;
    // Which member of the instruction's tuple it is, as in "{1}".
    std::string member;
    // With its layout.
    std::string shape;
    Group group = Group::kTemporary;
    // The events that allocate and free a temporary. The others last for the whole run.
    uint32_t allocatedAt = 0;
    uint32_t freedAt = kNever;
  };

  [[nodiscard]] int64_t peakBytes() const { return usedBytes[peak]; }

  // Those that last, then the temporaries from the oldest.
  std::vector<Buffer> buffers;
  // The instruction of each event.
  std::vector<std::string_view> events;
  // After each event, or one figure where there are none.
  std::vector<int64_t> usedBytes;
  // The first event with the most.
  uint32_t peak = 0;
  // Of the allocations: all of them, and those that last.
  int64_t totalBytes = 0;
  int64_t lastingBytes = 0;
  // These may overlap, as where a parameter is donated to an output.
  int64_t parameterBytes = 0;
  int64_t outputBytes = 0;
  int64_t unreusableBytes = 0;
};

// Those that the program has allocations in, from the lowest. 0 is the device's main memory.
std::vector<int64_t> memorySpacesOf(const HloProgram& program);
BufferPlan planBuffers(const HloProgram& program, int64_t memorySpace);

}  // namespace tracelane
