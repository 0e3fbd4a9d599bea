#pragma once

#include <chrono>

namespace tracelane {

// A long call shares its one thread with viewports by stopping now and then. It stops by throwing,
// and is made again from the top, so it may pause only where what it has done so far is kept.
struct Paused {};

// While one lives, `pauseIfDue` throws once its time is up. Without one, nothing pauses.
class TimeSlice {
 public:
  explicit TimeSlice(std::chrono::microseconds length);
  TimeSlice(const TimeSlice&) = delete;
  TimeSlice& operator=(const TimeSlice&) = delete;
  ~TimeSlice();
};

// Call it just after keeping some progress, so that each slice gets further than the last.
void pauseIfDue();

}  // namespace tracelane
