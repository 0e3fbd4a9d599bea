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
  };
  return dialect;
}

}  // namespace tracelane
