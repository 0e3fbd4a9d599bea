// Pipelines and sharding: Megatron's timelines, and PyTorch's schedules.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::parallelTraining() {
  Dialect dialect;
  dialect.meanings = {
      {Meaning::kStageLine, startsWith({"PP rank "})},
      {Meaning::kStageTransfer,
       isWords({"forward send", "forward recv", "backward send", "backward recv"})},
      {Meaning::kStageTransfer,
       startsWithWords({"send forward", "recv forward", "send backward", "recv backward"})},
      {Meaning::kStageTransfer, startsWith({"PP:"}), has({"SEND_", "RECV_"})},
      {Meaning::kAroundCollective, startsWith({"FSDP::"})},
  };
  return dialect;
}

}  // namespace tracelane
