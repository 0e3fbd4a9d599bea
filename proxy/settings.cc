#include "proxy/settings.h"

#include <cstdlib>
#include <optional>

#include "proxy/base/failure.h"
#include "proxy/base/text.h"

namespace tracelane {

const char* const kUsage = R"(Usage: tracelane-proxy --logdir DIR [options]

Captures profiles from running jobs over gRPC, on behalf of HTTP clients.
Prints its URL, then its token. Set TRACELANE_PROXY_TOKEN to choose the token.

  --logdir DIR          where runs are saved
  --remote-logdir DIR   the logdir's path on the targets, if it differs there
  --allow-target ADDR   a target beyond loopback, or one with key files; repeatable
  --host IP             the interface to listen on (127.0.0.1); others need the token
  --port N              the port to listen on (8467); 0 picks a free one
  --allow-host NAME     a further name that requests may carry as Host; repeatable
  --require-token       ask for the token on loopback too
  --max-captures N      how many may run at once (4)
  --exit-with-stdin     shut down when standard input closes
  --help
)";

namespace {

int integerFlag(const std::string& flag, const std::string& text, int min, int max) {
  const std::optional<int> value = parseInteger(text, min, max);
  if (!value) {
    throw invalidArgument(flag + " takes a number from " + std::to_string(min) + " to " +
                          std::to_string(max) + ", not " + inQuotes(text) + ".");
  }
  return *value;
}

bool readSwitch(const std::string& flag, Settings& settings) {
  bool* value = nullptr;
  if (flag == "--help" || flag == "-h") value = &settings.help;
  if (flag == "--exit-with-stdin") value = &settings.exitWithStdin;
  if (flag == "--require-token") value = &settings.guard.alwaysNeedsToken;
  if (value != nullptr) *value = true;
  return value != nullptr;
}

void readOption(const std::string& flag, const std::optional<std::string>& given,
                Settings& settings) {
  const auto value = [&]() -> const std::string& {
    if (!given) throw invalidArgument(flag + " needs a value.");
    return *given;
  };
  if (flag == "--logdir") {
    settings.logdir = value();
  } else if (flag == "--remote-logdir") {
    settings.remoteLogdir = value();
  } else if (flag == "--allow-target") {
    settings.targets.allow(value());
  } else if (flag == "--host") {
    settings.listenHost = value();
  } else if (flag == "--port") {
    settings.port = integerFlag(flag, value(), 0, 65535);
  } else if (flag == "--allow-host") {
    settings.guard.allowedHosts.push_back(lowercase(value()));
  } else if (flag == "--max-captures") {
    settings.maxCaptures = integerFlag(flag, value(), 1, 64);
  } else {
    throw invalidArgument("Unknown option " + inQuotes(flag) + ".", "See --help.");
  }
}

}  // namespace

Settings readSettings(const std::vector<std::string>& arguments) {
  Settings settings;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    if (readSwitch(argument, settings)) continue;
    const size_t equals = argument.find('=');
    std::optional<std::string> value;
    if (equals != std::string::npos) {
      value = argument.substr(equals + 1);
    } else if (i + 1 < arguments.size()) {
      value = arguments[++i];
    }
    readOption(argument.substr(0, equals), value, settings);
  }
  if (settings.logdir.empty() && !settings.help) {
    throw invalidArgument("--logdir is missing.", "See --help.");
  }

  settings.guard.beyondLoopback = !isLoopback(urlHost(settings.listenHost));
  const char* token = std::getenv("TRACELANE_PROXY_TOKEN");
  settings.guard.token = token != nullptr && *token != '\0' ? token : randomHex(48);
  return settings;
}

}  // namespace tracelane
