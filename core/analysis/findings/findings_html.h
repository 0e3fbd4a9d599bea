#pragma once

#include "core/analysis/findings/explain.h"
#include "core/analysis/path/what_if.h"

namespace tracelane {

// For a report or a notebook. It reads well with no style and no script.
std::string findingsHtml(const Explanation& explanation,
                         const std::vector<Prediction>& suggestions);

}  // namespace tracelane
