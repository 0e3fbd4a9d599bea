#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace tracelane {

// Something that went wrong, in the form that clients show.
class Failure : public std::runtime_error {
 public:
  Failure(std::string code, const std::string& message, std::string advice = "")
      : std::runtime_error(message), code_(std::move(code)), advice_(std::move(advice)) {}

  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] const std::string& advice() const { return advice_; }

 private:
  std::string code_;
  std::string advice_;
};

inline Failure invalidArgument(const std::string& message, std::string advice = "") {
  return {"invalid-argument", message, std::move(advice)};
}

}  // namespace tracelane
