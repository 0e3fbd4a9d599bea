#include "core/hlo/buffer_plan.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/hlo/hlo_shape.h"

namespace tracelane {
namespace {

using Assignment = proto::hlo::BufferAssignment;
using Group = BufferPlan::Group;

constexpr int kPointerBytes = 8;

// Sizes beyond any memory are damage, and would overflow the sums.
int64_t boundedSize(int64_t bytes) { return std::clamp<int64_t>(bytes, 0, int64_t{1} << 42); }

Assignment parseAssignment(const HloProgram& program) {
  Assignment assignment;
  // A failure keeps what came before it.
  static_cast<void>(assignment.ParseFromString(program.message().buffer_assignment()));
  return assignment;
}

Group groupOf(const Assignment::Allocation& allocation) {
  if (allocation.is_parameter()) return Group::kParameter;
  if (allocation.may_be_output()) return Group::kOutput;
  if (allocation.is_thread_local()) return Group::kThreadLocal;
  return allocation.is_constant() ? Group::kConstant : Group::kTemporary;
}

class Planner {
 public:
  Planner(const HloProgram& program, int64_t memorySpace)
      : program_(&program), space_(memorySpace), assignment_(parseAssignment(program)) {
    for (const Assignment::Buffer& buffer : assignment_.buffers())
      itemFor(static_cast<uint64_t>(buffer.id()), ids_, states_).buffer = &buffer;
    for (const Assignment::Allocation& allocation : assignment_.allocations()) {
      for (const proto::hlo::Triple& assigned : allocation.assigned()) {
        if (State* state = stateOf(assigned.first())) {
          state->allocation = &allocation;
          state->offsetBytes = assigned.second();
        }
      }
    }
  }

  BufferPlan plan() && {
    for (const Assignment::Allocation& allocation : assignment_.allocations()) {
      if (allocation.memory_space() == space_) addAllocation(allocation);
    }
    if (const Assignment::HeapTrace* trace = chooseTrace()) {
      for (const Assignment::HeapTrace::Event& event : trace->events()) replay(event);
    }
    std::vector<int64_t>& used = plan_.usedBytes;
    used.resize(std::max<size_t>(1, plan_.events.size()));
    for (const BufferPlan::Buffer& buffer : plan_.buffers) {
      used[buffer.allocatedAt] += buffer.bytes;
      if (buffer.freedAt != BufferPlan::kNever) used[buffer.freedAt] -= buffer.bytes;
    }
    std::partial_sum(used.begin(), used.end(), used.begin());
    plan_.peak = static_cast<uint32_t>(std::max_element(used.begin(), used.end()) - used.begin());
    return std::move(plan_);
  }

 private:
  struct State {
    const Assignment::Buffer* buffer = nullptr;
    const Assignment::Allocation* allocation = nullptr;
    int64_t offsetBytes = 0;
    // The buffer whose memory it shares, if not its own.
    State* root = nullptr;
    // Of a root: how many buffers use its memory, and its place in the plan while any does.
    uint32_t userCount = 0;
    size_t planned = 0;
  };

  State* stateOf(int64_t id) {
    const uint32_t index = ids_.find(static_cast<uint64_t>(id));
    return index == KeyTable::kAbsent ? nullptr : &states_[index];
  }

  BufferPlan::Buffer& add(const State& state, int64_t bytes) {
    const Assignment::Buffer::Place& place = state.buffer->defined_at();
    BufferPlan::Buffer added{.id = state.buffer->id(),
                             .bytes = boundedSize(bytes),
                             .unpaddedBytes = boundedSize(bytes),
                             .offsetBytes = boundedSize(state.offsetBytes)};
    added.instruction = place.instruction_name().empty()
                            ? program_->findById(place.instruction_id())
                            : program_->find(place.instruction_name());
    if (!place.shape_index().empty()) added.member = '{' + joinNumbers(place.shape_index()) + '}';
    if (added.instruction != nullptr) {
      const HloShape& shape =
          memberAt(added.instruction->message->shape(),
                   {place.shape_index().data(), static_cast<size_t>(place.shape_index_size())});
      appendShape(added.shape, shape, true);
      const double data = isTuple(shape) ? kPointerBytes * shape.members_size() : dataBytes(shape);
      if (data >= 0 && data < static_cast<double>(added.bytes))
        added.unpaddedBytes = static_cast<int64_t>(data);
    }
    return plan_.buffers.emplace_back(std::move(added));
  }

  void addAllocation(const Assignment::Allocation& allocation) {
    const int64_t bytes = boundedSize(allocation.size());
    plan_.totalBytes += bytes;
    if (allocation.is_parameter()) plan_.parameterBytes += bytes;
    if (allocation.may_be_output()) plan_.outputBytes += bytes;
    if (allocation.is_thread_local() || allocation.is_tuple()) plan_.unreusableBytes += bytes;
    if (groupOf(allocation) == Group::kTemporary) return;
    plan_.lastingBytes += bytes;
    // It stands as its largest buffer.
    const State* largest = nullptr;
    for (const proto::hlo::Triple& assigned : allocation.assigned()) {
      const State* state = stateOf(assigned.first());
      if (state != nullptr &&
          state->buffer->size() > (largest != nullptr ? largest->buffer->size() : 0))
        largest = state;
    }
    if (largest != nullptr) add(*largest, bytes).group = groupOf(allocation);
  }

  // The one of a temporary allocation, else the one with the most events in this space.
  const Assignment::HeapTrace* chooseTrace() {
    const Assignment::HeapTrace* best = nullptr;
    std::pair<bool, size_t> bestScore;
    for (const Assignment::HeapTrace& trace : assignment_.heap_traces()) {
      std::pair<bool, size_t> score;
      for (const auto& event : trace.events()) {
        const State* state = stateOf(event.buffer_id());
        if (state == nullptr || state->buffer->memory_space() != space_) continue;
        if (score.second++ == 0)
          score.first =
              state->allocation != nullptr && groupOf(*state->allocation) == Group::kTemporary;
      }
      if (score <= bestScore) continue;
      best = &trace;
      bestScore = score;
    }
    return best;
  }

  void replay(const Assignment::HeapTrace::Event& event) {
    enum Kind : uint8_t { kAllocate, kFree, kShare };
    const auto position = static_cast<uint32_t>(plan_.events.size());
    const HloInstruction* instruction = program_->find(event.instruction_name());
    plan_.events.push_back(instruction != nullptr ? instruction->name : std::string_view());
    State* state = stateOf(event.buffer_id());
    if (state == nullptr) return;
    if (State* shared = event.kind() == kShare ? stateOf(event.shared_with_id()) : nullptr) {
      state->root = shared->root != nullptr ? shared->root : shared;
    }
    State& root = state->root != nullptr ? *state->root : *state;
    if (event.kind() == kFree) {
      if (root.userCount > 0 && --root.userCount == 0)
        plan_.buffers[root.planned].freedAt = position;
    } else if (root.userCount++ == 0) {
      root.planned = plan_.buffers.size();
      add(*state, root.buffer->size()).allocatedAt = position;
    }
  }

  const HloProgram* program_;
  int64_t space_;
  Assignment assignment_;
  KeyTable ids_;
  std::vector<State> states_;
  BufferPlan plan_;
};

}  // namespace

std::vector<int64_t> memorySpacesOf(const HloProgram& program) {
  const Assignment assignment = parseAssignment(program);
  std::set<int64_t> spaces;
  for (const Assignment::Allocation& allocation : assignment.allocations())
    spaces.insert(allocation.memory_space());
  // No device has more, and each costs a pass over the assignment.
  constexpr size_t kMostSpaces = 16;
  std::vector<int64_t> lowest(spaces.begin(), spaces.end());
  lowest.resize(std::min(lowest.size(), kMostSpaces));
  return lowest;
}

BufferPlan planBuffers(const HloProgram& program, int64_t memorySpace) {
  return Planner(program, memorySpace).plan();
}

}  // namespace tracelane
