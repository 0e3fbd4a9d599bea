#include "core/rpc/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/base/error.h"

namespace tracelane::rpc {
namespace {

std::optional<std::vector<uint32_t>> optionalIndexes(const JsonValue& parameters,
                                                     std::string_view name) {
  const JsonValue& list = parameters[name];
  if (list.isNull()) return {};
  if (list.kind != JsonValue::Kind::kArray)
    throw invalidArgument(std::string(name) + " must be a list of ids.");
  std::vector<uint32_t> indexes;
  for (const JsonValue& item : list.items) indexes.push_back(toIndex(item, name));
  return indexes;
}

}  // namespace

std::optional<double> optionalNumber(const JsonValue& parameters, std::string_view name) {
  if (parameters[name].isNull()) return {};
  return requiredNumber(parameters, name);
}

double requiredNumber(const JsonValue& parameters, std::string_view name) {
  const auto number = parameters[name].number();
  if (!number) throw invalidArgument(std::string(name) + " must be a finite number.");
  return *number;
}

uint32_t toIndex(const JsonValue& value, std::string_view name, uint32_t most) {
  const double number = value.number().value_or(-1);
  if (number < 0 || number > most || number != std::floor(number)) {
    throw invalidArgument(std::string(name) + " must be a whole number from 0 to " +
                          std::to_string(most) + ".");
  }
  return static_cast<uint32_t>(number);
}

uint32_t requiredIndex(const JsonValue& parameters, std::string_view name) {
  return toIndex(parameters[name], name);
}

std::optional<uint32_t> optionalIndex(const JsonValue& parameters, std::string_view name) {
  if (parameters[name].isNull()) return {};
  return requiredIndex(parameters, name);
}

std::optional<std::string> optionalText(const JsonValue& parameters, std::string_view name) {
  if (parameters[name].isNull()) return {};
  return requiredText(parameters, name);
}

const std::string& requiredText(const JsonValue& parameters, std::string_view name) {
  if (parameters[name].kind != JsonValue::Kind::kString)
    throw invalidArgument(std::string(name) + " must be a string.");
  return parameters[name].text;
}

std::vector<std::string> requiredTexts(const JsonValue& parameters, std::string_view name) {
  const JsonValue& list = parameters[name];
  std::vector<std::string> texts;
  for (const JsonValue& item : list.items) {
    if (item.kind == JsonValue::Kind::kString) texts.push_back(item.text);
  }
  if (list.kind != JsonValue::Kind::kArray || texts.size() != list.items.size()) {
    throw invalidArgument(std::string(name) + " must be a list of strings.");
  }
  return texts;
}

int64_t readModifiedMs(const JsonValue& file) {
  return static_cast<int64_t>(std::clamp(file["modifiedMs"].number().value_or(0), -1e16, 1e16));
}

TimeRange readRange(const JsonValue& parameters) {
  const TimeRange range{fromMillis(optionalNumber(parameters, "startMs").value_or(-INFINITY)),
                        fromMillis(optionalNumber(parameters, "endMs").value_or(INFINITY))};
  if (range.end < range.start) throw invalidArgument("The range ends before it starts.");
  return range;
}

MomentChoice readMoment(const JsonValue& parameters) {
  MomentChoice choice{optionalIndex(parameters, "moment")};
  if (const auto atMs = optionalNumber(parameters, "atMs"))
    choice.time = std::clamp(fromMillis(*atMs), -kMaxSpan, 2 * kMaxSpan);
  if (choice.number && choice.time) throw invalidArgument("Give a moment or a time, not both.");
  return choice;
}

Scope readScope(const JsonValue& parameters) {
  return {readRange(parameters), optionalIndexes(parameters, "tracks"),
          optionalIndexes(parameters, "hosts"), parameters["derived"].isTrue()};
}

}  // namespace tracelane::rpc
