#pragma once

#include <string>
#include <vector>

#include "proxy/http/guard.h"
#include "proxy/rpc/target_policy.h"

namespace tracelane {

// What the command line and the environment say.
struct Settings {
  std::string logdir;
  std::string remoteLogdir;
  std::string listenHost = "127.0.0.1";
  int port = 8467;
  int maxCaptures = 4;
  bool exitWithStdin = false;
  bool help = false;
  TargetPolicy targets;
  Guard guard;
};

extern const char* const kUsage;

Settings readSettings(const std::vector<std::string>& arguments);

}  // namespace tracelane
