#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/base/json_value.h"
#include "core/import/json/json_time.h"
#include "core/store/event_types.h"

namespace tracelane {

constexpr uint32_t kNoPhase = 0;

// One entry of the event array, from either parser.
struct JsonEvent {
  EventHead head{kEmptyString, kEmptyString, kNoPhase};
  RawArg pid{{kEmptyString, ArgKind::kInt}, 0};
  RawArg tid{{kEmptyString, ArgKind::kInt}, 0};
  JsonTime ts;
  JsonTime dur;
  // The members of "args", and the outer members that have no field above.
  std::span<const RawArg> args;
  // For TypeEncoder.
  uint64_t shapeHash = 0;
};

// What an event's member means.
enum class Member : uint8_t { kArg, kPhase, kName, kCategory, kPid, kTid, kTs, kDur, kArgs };
// kArg for a key with no meaning of its own.
Member memberOf(std::string_view key);

// An unknown phase of several letters is still no metadata, whatever its first.
uint32_t phaseOf(std::string_view text);

RawArg numberArg(std::string_view text, StringPool& strings);
RawArg toRawArg(const JsonValue& value, StringPool& strings);
// The result's arguments live in `args`.
JsonEvent toJsonEvent(const JsonValue& object, StringPool& strings, std::vector<RawArg>& args);

}  // namespace tracelane
