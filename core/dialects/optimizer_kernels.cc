#include "core/dialects/optimizer_kernels.h"

#include "core/base/names.h"
#include "core/base/text.h"

namespace tracelane {

bool namesOptimizerKernel(std::string_view name) {
  const std::string folded = foldCase(name);
  // PyTorch's and Apex's optimizers work on many tensors at once. So does FSDP as it copies a
  // layer.
  if (contains(folded, "multi_tensor_apply")) return !contains(folded, "copy");
  return containsAny(folded, {"adamw", "adam_", "_adam", "applyadam", "sgd_", "_sgd", "adagrad",
                              "rmsprop", "optimizer"});
}

}  // namespace tracelane
