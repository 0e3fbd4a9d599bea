// Huawei's Ascend and Meta's MTIA.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::accelerators() {
  Dialect dialect;
  dialect.fields = {
      {Field::kCorrelation, "connection_id", trait::kCorrelated},
      {Field::kTaskType, "Task Type", trait::kTypedTask},
      {Field::kElementCount, "count"},
      {Field::kCopyDirection, "direction"},
      {Field::kElementType, "data_type"},
  };
  dialect.categories = {
      {trait::kKernel | trait::kMayOverlap, is({"mtia_ccp_events"})},
  };
  dialect.names = {
      {trait::kNotWork, is({"event_wait", "event_record", "event_record_and_wait"})},
      {trait::kDirectedCopy, is({"dma_request"})},
      {trait::kCopyCall, startsWith({"enqueueCommand memcpy"})},
  };
  dialect.meanings = {
      {Meaning::kOtherAccelerator,
       startsWith({"Ascend Hardware", "HCCL (NPU", "Communication (NPU"})},
      {Meaning::kOtherAccelerator, has({"(MTIA "})},
      {Meaning::kCollectiveProcess, startsWith({"HCCL (NPU", "Communication (NPU"})},
      {Meaning::kSummaryProcess, startsWith({"Overlap Analysis"})},
      {Meaning::kOtherSummaryLine, startsWith({"Plane "})},
      {Meaning::kComputingTask, has({"AI_", "AIC", "AIV", "DSA", "DVPP", "FFTS"})},
      {Meaning::kHostCopyTask, startsWith({"PCIE_DMA"})},
      {Meaning::kDeviceCopyTask, startsWith({"SDMA_SQE", "MEMCPY"})},
      {Meaning::kCopyToDevice, is({"HOST_TO_DEVICE"})},
      {Meaning::kCopyFromDevice, is({"DEVICE_TO_HOST"})},
      {Meaning::kSyncCall, has({"aclrtSynchronize"})},
      {Meaning::kSyncCall, is({"synchronize", "synchronizeStream", "synchronizeEvent"})},
  };
  return dialect;
}

}  // namespace tracelane
