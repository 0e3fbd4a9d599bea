#include "core/base/time_slice.h"

#include <optional>

namespace tracelane {
namespace {

std::optional<std::chrono::steady_clock::time_point> gDeadline;

}  // namespace

TimeSlice::TimeSlice(std::chrono::microseconds length) {
  gDeadline = std::chrono::steady_clock::now() + length;
}

TimeSlice::~TimeSlice() { gDeadline.reset(); }

void pauseIfDue() {
  if (gDeadline && std::chrono::steady_clock::now() >= *gDeadline) throw Paused{};
}

}  // namespace tracelane
