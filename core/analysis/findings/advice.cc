#include "core/analysis/findings/advice.h"

#include "core/dialects/meanings.h"

namespace tracelane {
namespace {

std::string_view adviceForCode(const Name& name) {
  if (name.means(Meaning::kCheckpoint))
    return "Write checkpoints in the background, or less often.";
  if (name.means(Meaning::kGarbageCollection))
    return "Call gc.freeze() once the model is built, and collect at a step of your choosing on "
           "all ranks.";
  if (name.means(Meaning::kLogging))
    return "Log less often, or hand the values to a background thread.";
  if (name.means(Meaning::kEvaluation)) return "Evaluate less often, or on fewer examples.";
  return {};
}

}  // namespace

std::string_view adviceFor(Activity activity, std::string_view name) {
  switch (activity) {
    case Activity::kInput:
      return "Prepare batches ahead of the step and in parallel: prefetch and num_parallel_calls "
             "in tf.data, num_workers in PyTorch, or a loading thread.";
    case Activity::kCopyIn:

    case Activity::kHostCopyIn:
      return "Copy from pinned memory without blocking, and start the copy a step ahead.";
    case Activity::kCompile:
      return "Keep shapes, types and static arguments the same from step to step, for example by "
             "padding the last batch, or compile each variant before training.";
    case Activity::kCollective:
    case Activity::kHostCollective:
      return "A collective lasts until its last member arrives. Open all hosts together to see "
             "whether one is late; if none is, overlap it with compute, or send less.";
    case Activity::kSync:
    case Activity::kCopyOut:
      return "Keep values on the device, and read losses and metrics only every few steps.";
    case Activity::kLaunch:
      return "Launch fewer and larger kernels: raise the batch size, fuse ops with torch.compile "
             "or jit, or capture the step as a graph.";
    case Activity::kCopyWait:
      return "Start these copies earlier, so that compute hides them, or keep the data in the "
             "device's own memory.";
    case Activity::kHostOther:
      return adviceForCode(Name(name));
    default:
      return {};
  }
}

}  // namespace tracelane
