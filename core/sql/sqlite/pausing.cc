#include "core/sql/sqlite/pausing.h"

namespace tracelane::sql {
namespace {

// Asking costs about as much as two rows do.
constexpr int kTurnsBetweenAsks = 128;

Channel* gStepping = nullptr;

}  // namespace

extern "C" {

int tracelane_turns_left = 0;

int tracelane_should_pause() {
  tracelane_turns_left = kTurnsBetweenAsks;
  if (gStepping == nullptr) return 0;
  return gStepping->guarded([] { return gStepping->askOrPause({Verb::kYield}) ? 0 : 1; });
}
}

int stepUntilPause(sqlite3_stmt* statement, Channel& channel) {
  gStepping = &channel;
  const int status = sqlite3_step(statement);
  gStepping = nullptr;
  return status;
}

}  // namespace tracelane::sql
