#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

namespace tracelane {

using Json = nlohmann::json;

// Takes the fields of a request's JSON object, one by one. A null counts as absent.
class Fields {
 public:
  explicit Fields(const std::string& body);

  int integer(const std::string& key, int fallback, int min, int max);
  bool boolean(const std::string& key, bool fallback);
  // Required unless there is a fallback.
  std::string text(const std::string& key, const std::optional<std::string>& fallback = {});
  std::vector<std::string> texts(const std::string& key);
  Json object(const std::string& key);

  // Refuses the fields that are left, since a misspelt option would otherwise pass unnoticed.
  void finish() const;

 private:
  Json take(const std::string& key);

  Json fields_;
};

}  // namespace tracelane
