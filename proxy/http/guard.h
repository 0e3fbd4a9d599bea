#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tracelane {

// Decides, from its head alone, whether a request is heard.
struct Guard {
  // A header's value, empty if absent.
  using Headers = std::function<std::string(const char*)>;

  std::string token;
  std::vector<std::string> allowedHosts;
  bool beyondLoopback = false;
  bool alwaysNeedsToken = false;

  // Throws the refusal.
  void check(const std::string& method, const Headers& header) const;
};

}  // namespace tracelane
