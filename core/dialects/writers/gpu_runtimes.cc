// CUDA's, HIP's and oneAPI's calls and copies, and their libraries' kernels.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::gpuRuntimes() {
  Dialect dialect;
  dialect.meanings = {
      {Meaning::kSyncCall, endsWith({"Synchronize"})},
      {Meaning::kSyncCall, is({"cudaMemcpy", "hipMemcpy", "hipMemcpyWithStream"})},
      {Meaning::kCopyToDevice, startsWith({"Memcpy HtoD", "MemcpyHToD", "MEMCPYHtoD", "memcpyHtoD",
                                           "MemcpyH2D", "CopyHostToDevice"})},
      {Meaning::kShortCopyToDevice, startsWith({"MemcpyH2D", "CopyHostToDevice"})},
      {Meaning::kCopyFromDevice,
       startsWith({"Memcpy DtoH", "MemcpyDToH", "MEMCPYDtoH", "memcpyDtoH"})},
      {Meaning::kCopyOnDevice, startsWith({"Memcpy DtoD", "MemcpyDToD", "MEMCPYDtoD", "memcpyDtoD",
                                           "Memcpy PtoP", "MemcpyPToP", "MEMCPYPtoP"})},
      {Meaning::kSixteenBitKernel, has({"half", "fp16", "bf16", "Half", "BFloat16", "bfloat16"})},
      {Meaning::kTensorCoreKernel,
       has({"16816", "c1688", "conv1x1", "conv2d_c1_k1", "h1688", "h884"})},
      {Meaning::kTensorCoreKernel, has({"dgrad_1x1_stride_2x2", "direct_group", "hmma"})},
      {Meaning::kTensorCoreKernel, has({"first_layer_wgrad_kernel", "i16832", "i8816", "s884"})},
      {Meaning::kTensorCoreKernel,
       has({"s1688", "nvjet_", "_tensorop_", "flash_fwd", "flash_bwd"})},
      // This family has plain 32-bit kernels too.
      {Meaning::kTensorCoreKernel,
       has({"xmma_gemm", "xmma_implicit_gemm", "xmma_sparse_", "xmma_warp_specialized"}),
       has({"tensor", "f16", "fp16", "tf32", "i8", "e4m3", "e5m2", "imma"})},
      {Meaning::kTensorCoreKernel, has({"tf32"})},
      // Hopper's and Blackwell's libraries.
      {Meaning::kTensorCoreKernel,
       has({"gmma", "GMMA", "UMMA", "wmma", "WMMA", "tcgen05", "GemmUniversal", "deep_gemm",
            "marlin", "Marlin", "_matmul_ogs", "fused_moe_kernel", "gemm_fusion", "triton_tem_"})},
      {Meaning::kTensorCoreKernel, startsWith({"bmm_", "gemm_"}), has({"_cga", "E4m3", "E2m1"})},
      // Fused attention, whoever wrote it.
      {Meaning::kTensorCoreKernel,
       has({"fmha", "Fmha", "FlashAttn", "FlashAttention", "flash_attn", "flash_mla", "attn_fwd",
            "attn_bwd", "bwd_kernel_dk_dv", "bwd_kernel_dq", "_sdpa_", "unified_attention",
            "PrefillWithPagedKVCache", "PrefillWithRaggedKVCache"})},
      // AMD's matrix instructions: in Tensile, Composable Kernel and MIOpen.
      {Meaning::kTensorCoreKernel, has({"Cijk_"}), has({"_MI16x", "_MI32x", "_MI4x"})},
      {Meaning::kTensorCoreKernel, has({"_xdl", "Xdl", "mfma", "Mfma", "_gtcx"})},
      {Meaning::kSyncCall, is({"urEventWait", "urQueueFinish", "piEventsWait", "piQueueFinish"})},
      {Meaning::kDeviceSyncCall, endsWith({"DeviceSynchronize", "CtxSynchronize"})},
      {Meaning::kStreamWaitCall, has({"StreamWaitEvent"})},
      {Meaning::kGraphLaunchCall, has({"GraphLaunch"})},
      {Meaning::kAllocationCall, has({"Malloc", "Free", "HostAlloc", "HostRegister", "MemAlloc"})},
      {Meaning::kCopyToDevice, startsWith({"Memcpy M2D", "Memcpy H2D"})},
      {Meaning::kCopyFromDevice, startsWith({"Memcpy D2M", "Memcpy D2H"})},
      {Meaning::kCopyOnDevice, startsWith({"Memcpy D2D"})},
      {Meaning::kCopyToDevice, is({"MEMORY_COPY_HOST_TO_DEVICE"})},
      {Meaning::kCopyFromDevice, is({"MEMORY_COPY_DEVICE_TO_HOST"})},
      {Meaning::kCopyOnDevice, is({"MEMORY_COPY_DEVICE_TO_DEVICE"})},
      {Meaning::kOtherAccelerator, has({"(XPU "})},
  };
  dialect.names = {
      {trait::kLaunchesKernel,
       startsWith({"cudaLaunchKernel", "cudaLaunchKernelExC", "cuLaunchKernel", "cuLaunchKernelEx",
                   "cudaLaunchCooperativeKernel", "hipLaunchKernel", "hipModuleLaunchKernel",
                   "hipExtModuleLaunchKernel", "hipExtLaunchKernel", "urEnqueueKernelLaunch",
                   "piEnqueueKernelLaunch"})},
      {trait::kCopyCall, has({"Memcpy"})},
      {trait::kCaptureStart,
       startsWith({"cudaStreamBeginCapture", "cuStreamBeginCapture", "hipStreamBeginCapture"})},
      {trait::kCaptureEnd, has({"StreamEndCapture"})},
      {trait::kLocalKernel, startsWith({"triton_poi_", "triton_red_", "triton_per_", "triton_tem_",
                                        "triton_for_", "void at::native::", "Memset"})},
  };
  return dialect;
}

}  // namespace tracelane
