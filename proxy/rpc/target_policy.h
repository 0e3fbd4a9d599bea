#pragma once

#include <string_view>
#include <vector>

#include "proxy/rpc/address.h"

namespace tracelane {

// Decides what a request may make the proxy dial, and which key files it may make it read.
class TargetPolicy {
 public:
  void allow(std::string_view text);
  [[nodiscard]] const std::vector<Address>& allowed() const { return allowed_; }

  // The address to dial. Its paths always come from the command line.
  [[nodiscard]] Address admit(std::string_view text) const;

 private:
  std::vector<Address> allowed_;
};

}  // namespace tracelane
