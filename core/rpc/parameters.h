#pragma once

// Reads a call's parameters. All of these throw `invalid-argument`, and name the parameter.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/summaries/live_memory.h"
#include "core/base/json_value.h"
#include "core/query/scope.h"

namespace tracelane::rpc {

double requiredNumber(const JsonValue& parameters, std::string_view name);
std::optional<double> optionalNumber(const JsonValue& parameters, std::string_view name);

// A whole number from 0 to `most`. `name` is for the message.
uint32_t toIndex(const JsonValue& value, std::string_view name, uint32_t most = UINT32_MAX);
uint32_t requiredIndex(const JsonValue& parameters, std::string_view name);
std::optional<uint32_t> optionalIndex(const JsonValue& parameters, std::string_view name);

const std::string& requiredText(const JsonValue& parameters, std::string_view name);
std::optional<std::string> optionalText(const JsonValue& parameters, std::string_view name);
std::vector<std::string> requiredTexts(const JsonValue& parameters, std::string_view name);

// Zero where it is absent.
int64_t readModifiedMs(const JsonValue& file);

// From "startMs" and "endMs", either of which may be absent.
TimeRange readRange(const JsonValue& parameters);
// From "moment" or "atMs", or neither.
MomentChoice readMoment(const JsonValue& parameters);
Scope readScope(const JsonValue& parameters);

}  // namespace tracelane::rpc
