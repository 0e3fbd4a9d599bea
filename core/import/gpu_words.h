#pragma once

// Other profilers' GPU work is written in the words of PyTorch's, so that one dialect reads all.

#include <array>
#include <string>
#include <vector>

#include "core/base/key_table.h"
#include "core/dialects/range_names.h"
#include "core/store/event_types.h"

namespace tracelane {

// The arguments of one event.
class ArgList {
 public:
  explicit ArgList(StringPool& strings) : strings_(&strings) {}

  ArgList& clear() {
    items.clear();
    return *this;
  }
  ArgList& integer(StringId key, int64_t value) {
    return add({key, ArgKind::kInt}, static_cast<uint64_t>(value));
  }
  ArgList& number(StringId key, double value) {
    return add({key, ArgKind::kDouble}, load<uint64_t>(&value));
  }
  ArgList& text(StringId key, StringId value) { return add({key, ArgKind::kText}, value); }
  // As "[8, 2, 1]".
  ArgList& dimensions(StringId key, std::array<int64_t, 3> sizes);
  ArgList& add(ArgTag tag, uint64_t bits) {
    items.push_back({tag, bits});
    return *this;
  }

  std::vector<RawArg> items;

 private:
  StringPool* strings_;
  KeyTable dimensionTexts_;
};

struct GpuWords {
  StringPool& strings;

  // Categories.
  StringId kernel = strings.intern("kernel");
  StringId copy = strings.intern("gpu_memcpy");
  StringId fill = strings.intern("gpu_memset");
  StringId wait = strings.intern("cuda_sync");
  StringId runtimeCall = strings.intern("cuda_runtime");
  StringId driverCall = strings.intern("cuda_driver");
  StringId overhead = strings.intern("overhead");
  StringId op = strings.intern("cpu_op");
  StringId annotation = strings.intern("user_annotation");

  // Arguments.
  StringId correlation = strings.intern("correlation");
  StringId device = strings.intern("device");
  StringId stream = strings.intern("stream");
  StringId grid = strings.intern("grid");
  StringId block = strings.intern("block");
  StringId registers = strings.intern("registers per thread");
  StringId sharedBytes = strings.intern("shared memory");
  StringId bytes = strings.intern("bytes");
  StringId value = strings.intern("value");
  StringId sequence = strings.intern("Sequence number");
  StringId forwardThread = strings.intern("Fwd thread id");
  StringId shapes = strings.intern("Input Dims");
  StringId step = strings.intern("step_num");
  StringId scope = strings.intern("scope");

  // For a range of NVTX or ROCTx. It adds to `args` what the range's text holds.
  EventHead headOfRange(const RangeName& range, StringId name, ArgList& args) const;
};

// One entry of the list of devices in a PyTorch trace's header. A figure is 0 where it is unknown.
struct DeviceEntry {
  int64_t id = 0;
  std::string name;
  int64_t memoryBytes = 0;
  int64_t major = 0;
  int64_t minor = 0;
  int64_t multiprocessors = 0;
  int64_t warpThreads = 0;
  int64_t threadsPerMultiprocessor = 0;
  int64_t registersPerMultiprocessor = 0;
  int64_t sharedBytesPerMultiprocessor = 0;
};

// A host's property.
RawArg deviceList(const std::vector<DeviceEntry>& devices, StringPool& strings);

}  // namespace tracelane
