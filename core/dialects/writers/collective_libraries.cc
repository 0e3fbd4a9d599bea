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
      // The library's own calls, as Nsight and rocprof record them.
      {Meaning::kQueuesCollective,
       startsWith({"ncclAll", "ncclReduce", "ncclBroadcast", "ncclBcast", "ncclSend", "ncclRecv",
                   "ncclGroup", "ncclGather", "ncclScatter"})},
      {Meaning::kOneWayCollective,
       hasWords({"broadcast", "bcast", "send", "recv", "permute", "start"})},
      {Meaning::kAllReduce, hasWords({"allreduce*", "all reduce*"})},
      {Meaning::kCollective,
       startsWithWords({"hccl*", "hcom", "oneccl*", "nvshmem*", "void nvshmem*", "rocshmem*"})},
      {Meaning::kCollective,
       has({"deep_ep::", "mscclpp::", "cross_device_reduce", "quickreduce::", "pplx::", "mori::"})},
      {Meaning::kBlockingCollective, startsWith({"gloo:", "mpi:"})},
      {Meaning::kAroundCollective,
       hasWords({"copy in", "copy out", "decomposer", "combiner", "simplifier", "promotion"})},
      {Meaning::kAllReduce, has({"cross_device_reduce"})},
      {Meaning::kAllGather, hasWords({"allgather*", "all gather*"})},
      {Meaning::kReduceScatter, hasWords({"reducescatter*", "reduce scatter*"})},
      {Meaning::kAllToAll, hasWords({"alltoall*", "all to all*"})},
      {Meaning::kAllToAll, has({"deep_ep", "DeepEP"})},
      {Meaning::kBroadcast, hasWords({"broadcast", "bcast"})},
      {Meaning::kSend, hasWords({"send", "isend"})},
      {Meaning::kReceive, hasWords({"recv", "irecv"})},
      {Meaning::kPermute, hasWords({"permute", "ppermute"})},
  };
  dialect.names = {
      {trait::kCallsCollective,
       startsWith({"nccl:", "hccl:", "xccl:", "c10d::", "_c10d_functional::", "symm_mem::",
                   "DeepEP", "deep_ep"})},
      {trait::kCallsCollective, is({"record_param_comms"})},
  };
  return dialect;
}

}  // namespace tracelane
