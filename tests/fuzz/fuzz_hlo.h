#pragma once

#include <string_view>

#include "core/hlo/hlo_program.h"

namespace tracelane {

// Parses an HloProto, and asks about each instruction that its bytes name. Gives how many it found.
inline size_t fuzzHlo(std::string_view bytes) {
  constexpr char kNameTag = '\n';
  const HloProgram program(bytes);
  size_t found = 0;
  for (size_t at = 0; at + 2 < bytes.size(); ++at) {
    if (bytes[at] != kNameTag) continue;
    const auto nameBytes = static_cast<uint8_t>(bytes[at + 1]);
    const HloInstruction* instruction = program.find(bytes.substr(at + 2, nameBytes));
    if (instruction == nullptr) continue;
    ++found;
    static_cast<void>(program.expression(*instruction));
    static_cast<void>(program.flops(*instruction));
    static_cast<void>(program.bytesAccessed(*instruction));
  }
  return found;
}

}  // namespace tracelane
