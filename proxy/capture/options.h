#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "proxy/rpc/address.h"

namespace tracelane {

struct CaptureOptions {
  std::vector<Address> targets;
  std::vector<std::string> workers;
  std::chrono::milliseconds duration{2000};
  std::chrono::milliseconds delay{0};
  int hostTracerLevel = 2;
  int deviceTracerLevel = 1;
  int pythonTracerLevel = 0;
  bool datasetOps = true;
  bool hloProtos = true;
  std::map<std::string, std::variant<std::string, bool, int64_t>> advancedConfiguration;
  int attempts = 3;
  bool continuous = false;
};

}  // namespace tracelane
