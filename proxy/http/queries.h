#pragma once

#include <atomic>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "proxy/logdir/logdir.h"
#include "proxy/rpc/connection.h"
#include "proxy/rpc/target_policy.h"

namespace tracelane {

struct ToolData {
  std::string format;
  std::string bytes;
};

// The requests that are one gRPC call each. All take the request's body.
class Queries {
 public:
  Queries(const Logdir& logdir, const TargetPolicy& targets) : logdir_(logdir), targets_(targets) {}

  nlohmann::json monitor(const std::string& body);
  nlohmann::json sessions(const std::string& body);
  ToolData toolData(const std::string& body);

  // Cancels the calls that are under way.
  void close() { closed_ = true; }

 private:
  Reply call(const std::string& target, std::string_view method, const std::string& request);

  const Logdir& logdir_;
  const TargetPolicy& targets_;
  std::atomic<int> running_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace tracelane
