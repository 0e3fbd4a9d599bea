#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "proxy/capture/registry.h"
#include "proxy/http/api.h"
#include "proxy/http/server.h"
#include "proxy/settings.h"

namespace tracelane {
namespace {

constexpr std::chrono::milliseconds kWatchInterval{50};

// Global, since a signal handler can reach nothing else.
std::atomic<int> exitRequests = 0;

void handleSignals() {
  struct sigaction action {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int) { ++exitRequests; };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
  // A closed socket or a file size limit is an error to report, not a reason to die.
  action.sa_handler = SIG_IGN;
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigaction(signal, &action, nullptr);
}

bool stdinClosed() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  std::array<char, 256> discarded{};
  return poll(&input, 1, 0) > 0 && read(STDIN_FILENO, discarded.data(), discarded.size()) <= 0;
}

void serve(const Settings& settings) {
  const Logdir logdir(settings.logdir, settings.remoteLogdir);
  Registry registry(logdir, settings.maxCaptures);
  Api api(logdir, settings.targets, registry);
  handleSignals();
  const HttpServer server(settings.listenHost, settings.port, settings.guard, api);
  std::printf("http://%s:%d/\ntoken: %s\n", urlHost(settings.listenHost).c_str(), server.port(),
              settings.guard.token.c_str());
  static_cast<void>(std::fflush(stdout));

  while (exitRequests == 0 && !(settings.exitWithStdin && stdinClosed())) {
    std::this_thread::sleep_for(kWatchInterval);
  }
  // Running captures are stopped and saved. One more signal gives up on their data.
  const int requestsSoFar = exitRequests;
  registry.close();
  while (registry.anyRunning()) {
    if (exitRequests > requestsSoFar) registry.cancelAll();
    std::this_thread::sleep_for(kWatchInterval);
  }
  api.close();
}

void report(const char* message, const std::string& advice) {
  static_cast<void>(std::fprintf(stderr, "tracelane-proxy: %s %s\n", message, advice.c_str()));
}

}  // namespace
}  // namespace tracelane

int main(int argc, char** argv) {
  try {
    const tracelane::Settings settings = tracelane::readSettings({argv + 1, argv + argc});
    if (settings.help) {
      std::printf("%s", tracelane::kUsage);
    } else {
      tracelane::serve(settings);
    }
    return 0;
  } catch (const tracelane::Failure& failure) {
    tracelane::report(failure.what(), failure.advice());
    return failure.code() == "invalid-argument" ? 2 : 1;
  } catch (const std::exception& exception) {
    tracelane::report(exception.what(), "");
    return 1;
  }
}
