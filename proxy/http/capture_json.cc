#include "proxy/http/capture_json.h"

#include <algorithm>
#include <array>

#include "proxy/base/text.h"
#include "proxy/http/fields.h"

namespace tracelane {
namespace {

using std::chrono::milliseconds;

constexpr int kDayMs = 24 * 60 * 60 * 1000;
constexpr size_t kMaxTargets = 256;
constexpr int kMaxAttempts = 100;

milliseconds readDuration(Fields& fields, const std::string& key, milliseconds fallback, int min) {
  return milliseconds(fields.integer(key, static_cast<int>(fallback.count()), min, kDayMs));
}

void readAdvancedConfiguration(const Json& settings, CaptureOptions& options) {
  for (const auto& [key, value] : settings.items()) {
    auto& setting = options.advancedConfiguration[key];
    if (value.is_string()) {
      setting = value.get<std::string>();
    } else if (value.is_boolean()) {
      setting = value.get<bool>();
    } else if (value.is_number_integer()) {
      setting = value.get<int64_t>();
    } else {
      throw invalidArgument("The setting " + inQuotes(key) +
                            " must be a string, a whole number, true or false.");
    }
  }
}

Json hostJson(const HostStatus& host) {
  constexpr std::array kPhaseNames = {"waiting", "recording", "collecting", "saved", "failed"};
  Json files = Json::array();
  uint64_t bytes = 0;
  for (const SavedFile& file : host.files) {
    files.push_back({{"run", file.run},
                     {"name", file.name},
                     {"path", file.path},
                     {"sizeBytes", file.sizeBytes}});
    bytes += file.sizeBytes;
  }
  const auto elapsed = host.totalTime.value_or(std::chrono::steady_clock::now() - host.phaseStart);
  return {{"target", host.target},
          {"name", host.name},
          {"phase", kPhaseNames.at(static_cast<size_t>(host.phase))},
          {"attempt", host.attempt},
          {"elapsedMs", std::chrono::duration_cast<milliseconds>(elapsed).count()},
          {"bytes", bytes},
          {"files", files},
          {"remotePath", host.remotePath ? Json(*host.remotePath) : Json()},
          {"error", host.error ? failureJson(*host.error) : Json()}};
}

// A snapshot has finished when no host that still runs owes it.
size_t finishedSnapshots(const std::vector<HostStatus>& hosts) {
  size_t finished = 0;
  for (const HostStatus& host : hosts) finished = std::max(finished, host.snapshots);
  for (const HostStatus& host : hosts) {
    if (!host.totalTime) finished = std::min(finished, host.snapshots);
  }
  return finished;
}

}  // namespace

CaptureOptions readCaptureOptions(const std::string& body, const TargetPolicy& targets) {
  Fields fields(body);
  CaptureOptions options;
  for (const std::string& target : fields.texts("targets")) {
    options.targets.push_back(targets.admit(target));
  }
  for (const std::string& worker : fields.texts("workers")) {
    checkName(worker, "worker");
    options.workers.push_back(worker);
  }
  options.duration = readDuration(fields, "durationMs", options.duration, 1);
  options.delay = readDuration(fields, "delayMs", options.delay, 0);
  options.hostTracerLevel = fields.integer("hostTracerLevel", options.hostTracerLevel, 0, 3);
  options.deviceTracerLevel = fields.integer("deviceTracerLevel", options.deviceTracerLevel, 0, 1);
  options.pythonTracerLevel = fields.integer("pythonTracerLevel", options.pythonTracerLevel, 0, 1);
  options.datasetOps = fields.boolean("datasetOps", options.datasetOps);
  options.hloProtos = fields.boolean("hloProtos", options.hloProtos);
  options.attempts = fields.integer("attempts", options.attempts, 1, kMaxAttempts);
  options.continuous = fields.boolean("continuous", options.continuous);
  readAdvancedConfiguration(fields.object("advancedConfiguration"), options);
  fields.finish();

  if (options.targets.empty() || options.targets.size() > kMaxTargets) {
    throw invalidArgument("A capture takes 1 to " + std::to_string(kMaxTargets) + " targets.");
  }
  if (!options.workers.empty() && (options.targets.size() > 1 || options.continuous)) {
    throw invalidArgument("A worker list takes one target, their master, and a fixed duration.");
  }
  return options;
}

Json captureJson(const Capture& capture) {
  constexpr std::array kStateNames = {"running", "done", "failed", "cancelled"};
  const CaptureStatus status = capture.status();
  const CaptureOptions& options = capture.options();
  Json hosts = Json::array();
  for (const HostStatus& host : status.hosts) hosts.push_back(hostJson(host));
  return {{"id", capture.id()},
          {"state", kStateNames.at(static_cast<size_t>(status.state))},
          {"run", status.runs.empty() ? "" : status.runs.back()},
          {"durationMs", options.continuous ? 0 : options.duration.count()},
          {"attempts", options.attempts},
          {"continuous", options.continuous},
          {"snapshots", finishedSnapshots(status.hosts)},
          {"snapshotsRequested", options.continuous ? status.runs.size() : 0},
          {"stopRequested", status.stopRequested},
          {"hosts", hosts}};
}

Json failureJson(const Failure& failure) {
  return {{"code", failure.code()}, {"message", failure.what()}, {"advice", failure.advice()}};
}

}  // namespace tracelane
