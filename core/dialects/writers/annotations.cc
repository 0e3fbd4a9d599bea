// The words that people choose for their own annotations, in any framework.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::annotations() {
  Dialect dialect;
  dialect.meanings = {
      {Meaning::kInputScope, isWords({"input", "data"})},
      {Meaning::kInputScope, hasWords({"dataload*", "input pipeline"})},
      {Meaning::kInputScope, hasWords({"batch", "data", "input", "inputs", "example", "examples"}),
       hasWords({"load*", "next", "get", "fetch*", "read", "wait*"})},
      {Meaning::kCompilation, hasWords({"compile", "compilation", "recompile", "compiling"})},
      {Meaning::kBarrier, hasWords({"barrier"})},
      {Meaning::kBlockingCollective, hasWords({"barrier"})},
      {Meaning::kEvaluation,
       hasWords({"eval", "evaluate", "evaluation", "validate", "validation"})},
      {Meaning::kCheckpoint, hasWords({"checkpoint*", "ckpt", "save", "saving"})},
      {Meaning::kLogging,
       hasWords({"log", "logging", "logger", "summary", "summaries", "wandb", "tensorboard"})},
      {Meaning::kGarbageCollection, hasWords({"gc", "garbage"})},
      {Meaning::kForwardPass, hasWords({"forward"})},
      {Meaning::kBackwardPass, hasWords({"backward*"})},
      {Meaning::kWaiting,
       isWords({"idle", "worker idle", "sleep", "time sleep", "wait", "ray wait"})},
      {Meaning::kWaiting, is({"<built-in function sleep>", "$time sleep"})},
      {Meaning::kWaiting, startsWith({"<built-in method acquire of _thread"})},
      {Meaning::kLibraryFrame,
       startsWith({"<", "$<", "$builtins ", "$time ", "$_", "nn.Module: "})},
      {Meaning::kLibraryFrame, has({"site-packages/", "dist-packages/", "lib/python",
                                    "multiprocessing/", "concurrent/futures/", "asyncio/", "numpy/",
                                    "PIL/", "logging/", "json/", "collections/"})},
      {Meaning::kLibraryFrame,
       startsWithWords({"threading py", "queue py", "queues py", "contextlib py", "functools py",
                        "runpy py", "typing py", "selectors py", "socket py", "copy py", "enum py",
                        "abc py", "inspect py", "pickle py", "gzip py", "subprocess py", "os py",
                        "random py", "weakref py"})},
      {Meaning::kPlainStep, isWords({"step", "iteration", "iter", "profiler step"})},
  };
  dialect.fields = {
      {Field::kStepArgument, "step", trait::kStepArgument},
      {Field::kStepArgument, "iteration", trait::kStepArgument},
      {Field::kStepArgument, "global_step", trait::kStepArgument},
  };
  dialect.names = {
      {trait::kOptimizer,
       startsWithWords({"optimizer", "optimiser", "optim step", "opt step", "apply gradients"})},
  };
  return dialect;
}

}  // namespace tracelane
