#include "core/dialects/activity.h"

#include "core/base/names.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

// Kernel names run to kilobytes, and what tells their kind comes first.
constexpr size_t kTellingBytes = 64;

std::string wordsOf(std::string_view name) { return spacedWords(name.substr(0, kTellingBytes)); }

bool namesCollective(std::string_view words) {
  if (!containsAny(words, " all|ccl|scatter|collective| gloo")) return false;
  return startsWithAny(words, " nccl| rccl| msccl| void nccl| void rccl| gloo ") ||
         containsAny(words,
                     " all reduce | allreduce | all gather | allgather | reduce scatter | "
                     "reducescatter | all to all | alltoall | collective permute | collective "
                     "broadcast | collective reduce | collective gather | collective bcast ");
}

bool namesInput(std::string_view words) {
  if (isAnyOf(words, " input | data ") ||
      containsAny(words, " dataload| input pipeline | iterator get next ")) {
    return true;
  }
  return containsAny(words, " batch | data | input | inputs | example | examples ") &&
         containsAny(words, " load| next | get | fetch| read | wait");
}

// These only hold other instructions.
bool isControlFlow(std::string_view name) {
  return isAnyOf(takePart(name, "."), "while|conditional|call");
}

}  // namespace

Activity deviceActivity(std::string_view name, std::string_view category) {
  if (isControlFlow(category)) return Activity::kNone;
  if (startsWithAny(name, "Memcpy|MEMCPY|memcpy|Copy")) {
    if (startsWithAny(name, "MemcpyH2D|CopyHostToDevice")) return Activity::kCopyInAsCompute;
    const std::string direction = foldCase(trimmed(name.substr(6 % name.size(), 5)));
    if (direction.starts_with("htod")) return Activity::kCopyIn;
    if (direction.starts_with("dtoh")) return Activity::kCopyOut;
    if (startsWithAny(direction, "dtod|ptop")) return Activity::kCopyWithin;
  }
  if (category == "infeed") return Activity::kCopyIn;
  if (category == "outfeed") return Activity::kCopyOut;
  if (namesCollective(wordsOf(name))) return Activity::kCollective;
  return containsAny(name, "half|fp16|bf16|Half|BFloat16|bfloat16") ? Activity::kCompute16
                                                                    : Activity::kCompute32;
}

bool mayNameCollective(std::string_view name) {
  const std::string words = wordsOf(name);
  return namesCollective(words) || containsAny(words, " barrier | sync global devices | psum ");
}

Activity xlaCpuActivity(std::string_view name) {
  if (isControlFlow(name)) return Activity::kHostOther;
  const std::string words = wordsOf(name);
  return namesCollective(words) || words.starts_with(" psum ") ? Activity::kHostCollective
                                                               : Activity::kXlaOp;
}

Activity opActivity(std::string_view name) {
  if (startsWithAny(name, "IteratorGetNext|enumerate(DataLoader)")) return Activity::kInput;
  if (startsWithAny(name, "InfeedEnqueue|MemcpyHToD")) return Activity::kHostCopyIn;
  if (name == "aten::_local_scalar_dense") return Activity::kSync;
  if (startsWithAny(name, "gloo:|CollectiveReduce|CollectiveGather|CollectiveBcast")) {
    return Activity::kHostCollective;
  }
  return Activity::kOp;
}

Activity runtimeCallActivity(std::string_view name) {
  return name.ends_with("Synchronize") || isAnyOf(name, "cudaMemcpy|hipMemcpy|hipMemcpyWithStream")
             ? Activity::kSync
             : Activity::kLaunch;
}

Activity pythonFrameActivity(std::string_view name) {
  if (name.ends_with("__next__") && containsAny(name, "dataloader.py|data_loader.py")) {
    return Activity::kInput;
  }
  return name.ends_with(" block_until_ready") ? Activity::kSync : Activity::kHostOther;
}

Activity annotationActivity(std::string_view name) {
  if (startsWithAny(name, "EagerExecute|EagerLocalExecute|EagerKernelExecute|FunctionRun")) {
    return Activity::kNone;
  }
  // What follows "(" is the user's function, as in "PjitFunction(get_batch)".
  const bool wrapsFunction = startsWithAny(name, "PjitFunction(|jit_|end: ");
  const std::string words = wrapsFunction ? "" : wordsOf(name);
  if (containsAny(words, " compile | compilation | recompile | compiling | jaxpr ") ||
      name == "lower_sharding_computation") {
    return Activity::kCompile;
  }
  // TensorFlow's "_send_<tensor>" and "_recv_<tensor>" only carry the name.
  if (name.starts_with("_send_") || name.starts_with("_recv_")) return Activity::kHostOther;
  if (namesInput(words) && (!contains(name, "::") || name.starts_with("IteratorGetNext"))) {
    return Activity::kInput;
  }
  // PyTorch's "nccl:" ranges only queue the device's work.
  if (name.starts_with("nccl:")) return Activity::kLaunch;
  if (namesCollective(words) || containsAny(words, " barrier | sync global devices ")) {
    return Activity::kHostCollective;
  }
  if (containsAny(words, " block until ready | block host until | buffer await ")) {
    return Activity::kSync;
  }
  return Activity::kHostOther;
}

}  // namespace tracelane
