#pragma once

#include <chrono>
#include <cstdint>

namespace tracelane {

// Takes the time as UTC: it is only used to tell which of two files is newer.
inline int64_t unixMillis(int year, int month, int day, int hour, int minute, int second) {
  const std::chrono::sys_days date = std::chrono::year(year) / month / day;
  const int64_t days = date.time_since_epoch().count();
  return (((days * 24 + hour) * 60 + minute) * 60 + second) * 1000;
}

}  // namespace tracelane
