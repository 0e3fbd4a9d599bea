#pragma once

#include "core/base/json_value.h"
#include "core/query/event_test.h"
#include "core/rpc/session.h"

namespace tracelane::rpc {

// From the members of a Narrowing, in js/engine/types.ts. It may pause. Throws where the profile
// has no such category or step, or no work on a device.
EventTest readNarrowing(Session& session, const JsonValue& parameters);

}  // namespace tracelane::rpc
