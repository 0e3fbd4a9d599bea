#pragma once

// No format has a place for hosts, so our exports list theirs in a member of the outer object, or a
// stat of the environment's plane:
//
//   [{"name", "rank", "worldSize", "hasTimeline", "properties": {...},
//     "recordings": [{"file", "stage", "startPs", "endPs"}]}]
//
// A process belongs to the host whose name precedes its own, or follows it in brackets.

#include <string_view>

namespace tracelane {

constexpr std::string_view kHostListKey = "tracelaneHosts";

}  // namespace tracelane
