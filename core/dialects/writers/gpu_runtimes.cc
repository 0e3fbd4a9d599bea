// CUDA's and HIP's calls and copies, and their libraries' kernels.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::gpuRuntimes() {
  Dialect dialect;
  dialect.meanings = {
      {Meaning::kSyncCall, endsWith({"Synchronize"})},
      {Meaning::kSyncCall, is({"cudaMemcpy", "hipMemcpy", "hipMemcpyWithStream"})},
      {Meaning::kCopyCall, has({"Memcpy"})},
      {Meaning::kKernelLaunchCall, is({"cudaLaunchKernel", "cuLaunchKernel", "hipLaunchKernel"})},
      {Meaning::kCopyToDevice, startsWith({"Memcpy HtoD", "MemcpyHToD", "MEMCPYHtoD", "memcpyHtoD",
                                           "MemcpyH2D", "CopyHostToDevice"})},
      {Meaning::kShortCopyToDevice, startsWith({"MemcpyH2D", "CopyHostToDevice"})},
      {Meaning::kCopyFromDevice,
       startsWith({"Memcpy DtoH", "MemcpyDToH", "MEMCPYDtoH", "memcpyDtoH"})},
      {Meaning::kCopyOnDevice, startsWith({"Memcpy DtoD", "MemcpyDToD", "MEMCPYDtoD", "memcpyDtoD",
                                           "Memcpy PtoP", "MemcpyPToP", "MEMCPYPtoP"})},
      {Meaning::kSixteenBitKernel, has({"half", "fp16", "bf16", "Half", "BFloat16", "bfloat16"})},
      {Meaning::kTensorCoreKernel, has({"16816",
                                        "c1688",
                                        "conv1x1",
                                        "conv2d_c1_k1",
                                        "dgrad_1x1_stride_2x2",
                                        "direct_group",
                                        "first_layer_wgrad_kernel",
                                        "h1688",
                                        "h884",
                                        "hmma",
                                        "i16832",
                                        "i8816",
                                        "s884",
                                        "s1688",
                                        "xmma_gemm",
                                        "xmma_implicit_gemm",
                                        "xmma_sparse_conv",
                                        "xmma_sparse_gemm",
                                        "xmma_warp_specialized_implicit_gemm",
                                        "nvjet_",
                                        "_tensorop_",
                                        "flash_fwd",
                                        "flash_bwd"})},
  };
  return dialect;
}

}  // namespace tracelane
