// vLLM, SGLang and ATOM. ../server_iterations.cc reads the sizes in their markers.

#include "core/dialects/dialect.h"

namespace tracelane {

Dialect dialect::inferenceServers() {
  Dialect dialect;
  dialect.names = {
      {trait::kServerIteration, startsWith({"execute_"}), has({"_generation_", "_cached_"})},
      {trait::kServerIteration, startsWith({"step[", "prefill[", "decode["}), has({"bs="})},
  };
  dialect.meanings = {
      {Meaning::kGraphCapture, startsWith({"capture_"}), endsWith({"_FULL", "_PIECEWISE"})},
  };
  return dialect;
}

}  // namespace tracelane
