#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "core/rpc/endpoint.h"

namespace tracelane {

// Drives an endpoint as the worker does.
class RpcClient {
 public:
  explicit RpcClient(std::chrono::microseconds slice) : endpoint({.slice = slice}) {}

  // The answer's JSON, however often the call pauses.
  std::string call(std::string_view name, std::string_view parametersJson = "{}");
  // Its "value": null for an error.
  JsonValue value(std::string_view name, std::string_view parametersJson = "{}");
  // Loads each as a file of its own, and gives the info: null where that fails.
  JsonValue load(const std::vector<std::string_view>& files);

  rpc::Endpoint endpoint;
  rpc::Ticket lastTicket = 0;
  size_t pauseCount = 0;
};

}  // namespace tracelane
