#include "proxy/http/fields.h"

#include <algorithm>

#include "proxy/base/failure.h"
#include "proxy/base/text.h"

namespace tracelane {
namespace {

Failure wrongType(const std::string& key, const std::string& expected) {
  return invalidArgument(key + " must be " + expected + ".");
}

}  // namespace

Fields::Fields(const std::string& body)
    : fields_(Json::parse(body, nullptr, /*allow_exceptions=*/false)) {
  if (!fields_.is_object()) throw wrongType("The request's body", "a JSON object");
}

Json Fields::take(const std::string& key) {
  Json value = std::move(fields_[key]);
  fields_.erase(key);
  return value;
}

int Fields::integer(const std::string& key, int fallback, int min, int max) {
  const Json value = take(key);
  if (value.is_null()) return fallback;
  if (!value.is_number_integer() || value.get<double>() < min || value.get<double>() > max) {
    throw wrongType(key,
                    "a whole number from " + std::to_string(min) + " to " + std::to_string(max));
  }
  return value.get<int>();
}

bool Fields::boolean(const std::string& key, bool fallback) {
  const Json value = take(key);
  if (value.is_null()) return fallback;
  if (!value.is_boolean()) throw wrongType(key, "true or false");
  return value.get<bool>();
}

std::string Fields::text(const std::string& key, const std::optional<std::string>& fallback) {
  const Json value = take(key);
  if (value.is_null() && fallback) return *fallback;
  if (!value.is_string()) throw wrongType(key, "a string");
  return value.get<std::string>();
}

std::vector<std::string> Fields::texts(const std::string& key) {
  const Json value = take(key);
  if (value.is_null()) return {};
  if (!value.is_array() ||
      !std::all_of(value.begin(), value.end(), [](const Json& item) { return item.is_string(); })) {
    throw wrongType(key, "a list of strings");
  }
  return value.get<std::vector<std::string>>();
}

Json Fields::object(const std::string& key) {
  Json value = take(key);
  if (value.is_null()) return Json::object();
  if (!value.is_object()) throw wrongType(key, "an object");
  return value;
}

void Fields::finish() const {
  if (!fields_.empty()) {
    throw invalidArgument("Unknown option " + inQuotes(fields_.begin().key()) + ".");
  }
}

}  // namespace tracelane
