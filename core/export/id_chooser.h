#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "core/base/numbers.h"

namespace tracelane {

// The file's own ids, where they are numbers that stay distinct. Otherwise a new number.
class IdChooser {
 public:
  int64_t choose(std::string_view key) {
    const int64_t own = parseInteger(key).value_or(-1);
    if (own >= 0 && own <= UINT32_MAX && taken_.insert(own).second) return own;
    while (!taken_.insert(next_).second) ++next_;
    return next_;
  }

 private:
  std::set<int64_t> taken_;
  int64_t next_ = 1'000'000'000;
};

}  // namespace tracelane
