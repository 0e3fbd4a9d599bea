// NCCL and its like, and the words that all of them use.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::collectiveLibraries() {
  Dialect dialect;
  dialect.meanings = {
      {Meaning::kCollective,
       startsWithWords({"nccl*", "rccl*", "msccl*", "void nccl*", "void rccl*", "gloo"})},
      {Meaning::kCollective,
       hasWords({"all reduce", "allreduce", "all gather", "allgather", "reduce scatter",
                 "reducescatter", "all to all", "alltoall"})},
      {Meaning::kCollectiveOp, startsWith({"gloo:"})},
      {Meaning::kQueuesCollective, startsWith({"nccl:"})},
      {Meaning::kOneWayCollective,
       hasWords({"broadcast", "bcast", "send", "recv", "permute", "start"})},
      {Meaning::kSameSizeCollective, hasWords({"all reduce", "all to all", "permute"})},
      {Meaning::kAllReduce, hasWords({"allreduce*", "all reduce*"})},
      {Meaning::kExchange, hasWords({"gather*", "scatter*", "reducescatter*", "all*"})},
  };
  return dialect;
}

}  // namespace tracelane
