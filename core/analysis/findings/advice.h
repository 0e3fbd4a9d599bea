#pragma once

#include <string_view>

#include "core/dialects/activity.h"

namespace tracelane {

// What to try about time in an activity, or in plain code of this name. Empty where nothing is
// known to help: generic advice is worse than none.
std::string_view adviceFor(Activity activity, std::string_view name = {});

constexpr std::string_view kShapeAdvice =
    "Keep shapes the same from step to step: pad to a few fixed sizes, or sort examples into "
    "buckets.";
constexpr std::string_view kMemoryAdvice =
    "Shrink the batch, recompute activations in the backward pass, or free large tensors sooner.";
constexpr std::string_view kLeakAdvice =
    "Look for a list or a sum that keeps tensors from every step. Keep plain numbers or detached "
    "copies, or bound it.";
constexpr std::string_view kUnnamedTimeAdvice =
    "Annotate the code that runs there, or record with Python stacks, to give this time a name.";

}  // namespace tracelane
