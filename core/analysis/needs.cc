#include "core/analysis/needs.h"

namespace tracelane {

std::string_view missingNothing(HostSet&) { return {}; }

std::string_view missingSteps(HostSet& hostSet) {
  static const std::string kReason =
      std::string("The profile has no step markers, and nothing in it repeats regularly. ")
          .append(kStepMarkerAdvice);
  return hostSet.hasSteps() ? std::string_view() : kReason;
}

std::string_view missingOps(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kAnyOp) || hostSet.hasStreams()) return {};
  return "The profile has no framework ops. Record while the model runs, with host_tracer_level 2 "
         "in JAX and TensorFlow, or with ProfilerActivity.CPU in PyTorch.";
}

std::string_view missingXlaOps(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kHloOp) || hostSet.streamsHave(trait::kHloOp)) return {};
  return "The profile has no XLA ops. They come from jax.jit, and from tf.function with "
         "jit_compile=True. For other programs, see the table of ops.";
}

std::string_view missingKernels(HostSet& hostSet) {
  if (hostSet.streamsHave(trait::kKernel)) return {};
  return "The profile has no GPU kernels. Record on a GPU, with device_tracer_level 1 in JAX and "
         "TensorFlow, or with ProfilerActivity.CUDA in PyTorch.";
}

std::string_view missingShapes(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kShapes) &&
      hostSet.threadsHave(trait::kTorchOp | trait::kTensorFlowOp)) {
    return {};
  }
  return "The profile has no input shapes. Record with record_shapes=True in PyTorch, or with "
         "host_tracer_level 3 in TensorFlow. For XLA, the table of XLA ops shows each op's shape.";
}

std::string_view missingCosts(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kHloOp) || hostSet.streamsHave(trait::kHloOp) ||
      (hostSet.threadsHave(trait::kTorchOp) && hostSet.threadsHave(trait::kShapes))) {
    return {};
  }
  return "The profile does not tell how many FLOPs and bytes its ops take. Record with "
         "record_shapes=True in PyTorch, or compile with XLA in JAX and TensorFlow.";
}

std::string_view missingDeviceWork(HostSet& hostSet) {
  return hostSet.hasStreams() ? std::string_view() : missingKernels(hostSet);
}

std::string_view missingModules(HostSet& hostSet) {
  constexpr Traits kNamed = trait::kHloOp | trait::kTensorFlowOp;
  if (hostSet.threadsHave(kNamed | trait::kModuleCall | trait::kAnnotation) || hostSet.hasStreams())
    return {};
  return "The profile has no modules or name scopes. Record with with_stack=True in PyTorch, or "
         "name parts of the model with record_function or jax.named_scope.";
}

std::string_view missingSources(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kPythonFrame | trait::kHloOp) ||
      hostSet.streamsHave(trait::kHloOp))
    return {};
  return "The profile has no lines of code. Record with with_stack=True in PyTorch, or compile "
         "with XLA in JAX and TensorFlow.";
}

std::string_view missingCollectives(HostSet& hostSet) {
  if (hostSet.streamsHave(trait::kCollective) || hostSet.threadsHave(trait::kCollective) ||
      (hostSet.hasStreams() && hostSet.threadsHave(trait::kCallsCollective)))
    return {};
  return "The profile has no collectives. Record a job that runs on several devices or hosts, with "
         "device tracing on.";
}

std::string_view missingAllocations(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kMemory)) return {};
  return "The profile has no allocations. Record with profile_memory=True in PyTorch. JAX and "
         "TensorFlow record them for a GPU's or TPU's allocator, with host_tracer_level 2.";
}

std::string_view missingMemory(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kMemory) || !hostSet.model().programs().distinct().empty())
    return {};
  return "The profile has no allocations and no compiled programs. In PyTorch, record with "
         "profile_memory=True and with_stack=True, or open a memory snapshot. JAX's profiles have "
         "the plan of each program's memory.";
}

std::string_view missingPrograms(HostSet& hostSet) {
  if (!hostSet.model().programs().distinct().empty()) return {};
  return "The profile has no compiled programs. JAX records those that run while it profiles. Or "
         "open their .hlo_proto.pb files, alone or with the profile.";
}

std::string_view missingInput(HostSet& hostSet) {
  return hostSet.threadsHave(trait::kIterator | trait::kInput) ? std::string_view()
                                                               : missingSteps(hostSet);
}

std::string_view missingIterators(HostSet& hostSet) {
  if (hostSet.threadsHave(trait::kIterator)) return {};
  return "The profile has no tf.data iterators. They are recorded when a tf.data.Dataset feeds the "
         "model. For other loaders, see the table of input ops.";
}

}  // namespace tracelane
