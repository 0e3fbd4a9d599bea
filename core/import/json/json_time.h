#pragma once

#include <cstdint>
#include <string_view>

namespace tracelane {

// Microseconds, exactly. Unix times in picoseconds would overflow, so the parts stay apart.
struct JsonTime {
  enum class State : uint32_t { kAbsent, kValid, kInvalid };

  int64_t micros = 0;
  // Below a million, with the sign of the whole.
  int32_t picos = 0;
  State state = State::kAbsent;

  [[nodiscard]] bool isValid() const { return state == State::kValid; }
  [[nodiscard]] bool isZero() const { return micros == 0 && picos == 0; }
};

// Takes any decimal spelling, and rounds to the nearest picosecond.
JsonTime parseJsonTime(std::string_view text);

}  // namespace tracelane
