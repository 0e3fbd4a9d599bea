#pragma once

// The engine's calls. Each is a function and one entry in the list at the end of its file. Its
// parameters and reply are typed in js/engine/calls.ts, and tests/engine/boundary.test.mjs holds
// the two together.

#include <string_view>
#include <vector>

#include "core/base/json_value.h"
#include "core/rpc/reply.h"
#include "core/rpc/session.h"

namespace tracelane::rpc {

enum class Pace {
  // Runs to its end at once.
  kWhole,
  // Runs under a TimeSlice. After a pause it is made again from the top, with an empty reply.
  kSliced,
  // Changes what other calls answer, so it waits for earlier ones, and later ones wait for it.
  kAlone,
};

struct Call {
  std::string_view name;
  // Writes one JSON value, or nothing for null.
  void (*run)(Session& session, const JsonValue& parameters, Reply& out);
  Pace pace = Pace::kWhole;
};

std::vector<Call> loadCalls();
std::vector<Call> imageCalls();
std::vector<Call> runCalls();
std::vector<Call> queryCalls();
std::vector<Call> analysisCalls();
std::vector<Call> ownerCalls();
std::vector<Call> pathCalls();
std::vector<Call> programCalls();
std::vector<Call> memoryCalls();
std::vector<Call> tableCalls();
std::vector<Call> sqlCalls();
std::vector<Call> trackCalls();
std::vector<Call> exportCalls();
std::vector<Call> reportCalls();

const std::vector<Call>& allCalls();

}  // namespace tracelane::rpc
