// PyTorch, and its profiler Kineto. Capitalised categories are those from before 2022.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::kineto() {
  Dialect dialect;
  dialect.fields = {
      {Field::kCorrelation, "correlation", trait::kCorrelated},
      {Field::kWaitingStream, "stream"},
      {Field::kAwaitedStream, "wait_on_stream"},
      {Field::kAwaitedMark, "wait_on_cuda_event_record_corr_id"},
      {Field::kSequenceNumber, "Sequence number", trait::kOtherFlow},
      {Field::kForwardThread, "Fwd thread id"},
      {Field::kInputShapes, "Input Dims", trait::kShapes},
      {Field::kInputShapes, "Input dims", trait::kShapes},
      {Field::kInputTypes, "Input type"},
      {Field::kInputValues, "Concrete Inputs"},
      {Field::kGrid, "grid"},
      {Field::kBlock, "block"},
      {Field::kRegistersPerThread, "registers per thread"},
      {Field::kSharedBytes, "shared memory"},
      {Field::kCollectiveType, "Collective name", trait::kCollective},
      {Field::kInputElements, "In msg nelems"},
      {Field::kOutputElements, "Out msg nelems"},
      {Field::kElementType, "dtype"},
      {Field::kGroupSize, "Group size"},
      {Field::kGroupName, "Process Group Name"},
      {Field::kAllocatorDeviceType, "Device Type"},
      {Field::kAllocatorDevice, "Device Id"},
      {Field::kAddress, "Addr"},
      {Field::kBytesInUse, "Total Allocated"},
      {Field::kPoolBytes, "Total Reserved"},
      {Field::kBytesChange, "Bytes"},
      // What the entries of a memory snapshot have besides.
      {Field::kAllocationStack, "Allocation Stack"},
      {Field::kBlockCategory, "Block Category"},
      {Field::kPredatesRecording, "Before Recording"},
      {Field::kDeviceFreeBytes, "Device Free"},
      {Field::kMemoryStream, "Stream"},
      {Field::kIsExpandable, "Expandable"},
      {Field::kDeviceList, "deviceProperties"},
  };
  dialect.categories = {
      {trait::kTorchOp, is({"cpu_op", "Operator"})},
      {trait::kKernel | trait::kMayOverlap, is({"kernel", "Kernel"})},
      {trait::kPythonFrame, is({"python_function"})},
      {trait::kAnnotation, is({"user_annotation"})},
      {trait::kNotWork,
       is({"Trace", "overhead", "gpu_user_annotation", "cuda_sync", "os_runtime"})},
  };
  dialect.names = {
      {trait::kStepRoot, startsWith({"ProfilerStep#"})},
      {trait::kModuleCall, startsWith({"nn.Module: "})},
      {trait::kMemory, is({"[memory]"})},
      {trait::kMemorySegment, is({"[segment]"})},
      {trait::kOutOfMemory, is({"[OutOfMemory]"})},
      {trait::kCompiledRegion, startsWith({"Torch-Compiled Region"})},
  };
  dialect.meanings = {
      {Meaning::kMemoryChange, is({"[memory]"})},
      {Meaning::kInputOp, startsWith({"enumerate(DataLoader)"})},
      {Meaning::kInputFrame, endsWith({"__next__"}), has({"dataloader.py", "data_loader.py"})},
      {Meaning::kSyncOp, is({"aten::_local_scalar_dense"})},
      {Meaning::kBackwardWrapper, startsWith({"autograd::"})},
      {Meaning::kTensorCoreOp, startsWith({"aten::"}), endsWith({"mm"})},
      {Meaning::kTensorCoreOp, startsWith({"aten::"}), has({"convolution", "attention"})},
      {Meaning::kLaunchArrow, is({"ac2g", "async", "async_gpu"})},
      {Meaning::kCorrelatedArrow, is({"ac2g"})},
      {Meaning::kBackwardArrow, is({"fwdbwd", "forward_backward"})},
      {Meaning::kSequenceArrow, is({"fwdbwd"})},
      {Meaning::kSyncOp, is({"_c10d_functional::wait_tensor"})},
      {Meaning::kCompilation, endsWith({"(dynamo_timed)"})},
      {Meaning::kPythonCompiler, endsWith({"(dynamo_timed)"})},
      {Meaning::kGraphCapture, startsWith({"CUDAGraphNode.record"})},
      // These run compiled code, or look it up.
      {Meaning::kWrapsFunction, startsWith({"## Call CompiledFxGraph", "Torch-Compiled Region"})},
      {Meaning::kBackwardPass, startsWith({"autograd::engine::"})},
      {Meaning::kLibraryFrame, startsWith({"torch/", "torchvision/", "torch_npu/", "triton/",
                                           "transformers/", "deepspeed/", "vllm/", "sglang/"})},
      {Meaning::kLibraryFrame, startsWith({"aiter/",
                                           "triton_kernels/",
                                           "sgl_kernel/",
                                           "flash_attn/",
                                           "flashinfer/",
                                           "xformers/",
                                           "apex/",
                                           "transformer_engine/",
                                           "torchrec/",
                                           "fbgemm_gpu/",
                                           "accelerate/",
                                           "lightning/",
                                           "pytorch_lightning/",
                                           "diffusers/",
                                           "timm/",
                                           "tqdm/",
                                           "sympy/",
                                           "importlib/",
                                           "dataclasses.py",
                                           "warnings.py",
                                           "_collections_abc.py",
                                           "_weakrefset.py"})},
      // Generated code, and libraries that are installed from their sources.
      {Meaning::kLibraryFrame,
       has({"/torchinductor_", "/torch_compile_cache/", "/sglang/srt/", "/torch/nn/"})},
      {Meaning::kAllocationCall, startsWith({"aten::empty"})},
  };
  return dialect;
}

}  // namespace tracelane
