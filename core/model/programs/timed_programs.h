#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/model/host_set.h"

namespace tracelane {

// A compiled program with what was measured of it.
struct TimedProgram {
  // Null where none of its runs was recorded.
  [[nodiscard]] const OpSums* timeOf(std::string_view instruction) const {
    const auto found = times.find(instruction);
    return found == times.end() ? nullptr : &found->second;
  }
  // Throws where the profile lacks it.
  [[nodiscard]] const HloProgram& parsed() const;

  std::string label;
  // Null where the profile has only its ops' times.
  ProgramFile* file = nullptr;
  // By the instruction's name. On a CPU, the time of the threads that ran it.
  std::map<std::string_view, OpSums> times;
  OpSums all;
};

// The most time first. It may pause.
const std::vector<TimedProgram>& timedPrograms(HostSet& hostSet);

// By its label, its module's name, its id or a part of its label. Of several, the one with the most
// time. Throws where there is none.
const TimedProgram& findProgram(HostSet& hostSet, std::string_view text);

}  // namespace tracelane
