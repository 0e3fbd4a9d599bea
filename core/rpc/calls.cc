#include "core/rpc/calls.h"

namespace tracelane::rpc {
namespace {

void listCalls(Session&, const JsonValue&, Reply& out) {
  out.beginArray();
  for (const Call& call : allCalls()) out.value(call.name);
  out.endArray();
}

std::vector<Call> gatherCalls() {
  std::vector<Call> calls = {{"calls", listCalls}};
  for (const auto& group : {loadCalls(), imageCalls(), runCalls(), queryCalls(), analysisCalls(),
                            ownerCalls(), pathCalls(), programCalls(), memoryCalls(), tableCalls(),
                            sqlCalls(), trackCalls(), exportCalls(), reportCalls()}) {
    calls.insert(calls.end(), group.begin(), group.end());
  }
  return calls;
}

}  // namespace

const std::vector<Call>& allCalls() {
  static const std::vector<Call> kCalls = gatherCalls();
  return kCalls;
}

}  // namespace tracelane::rpc
