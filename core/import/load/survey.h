#pragma once

#include <memory>
#include <vector>

#include "core/import/load/candidate.h"

namespace tracelane {

// A sink that appends the candidates inside one source file to `candidates`. It never throws for
// the file's content: a file that cannot be unpacked is one candidate, with its refusal.
std::unique_ptr<ByteSink> surveyOf(SourceFile source, size_t index,
                                   std::vector<Candidate>& candidates);

}  // namespace tracelane
