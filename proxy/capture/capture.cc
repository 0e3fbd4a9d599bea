#include "proxy/capture/capture.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "proxy/base/text.h"
#include "proxy/capture/host_capture.h"
#include "proxy/rpc/call_failure.h"

namespace tracelane {
namespace {

std::vector<HostStatus> initialHosts(const CaptureOptions& options) {
  std::vector<HostStatus> hosts;
  std::set<std::string> names;
  for (const Address& target : options.targets) {
    if (!names.insert(target.fileStem()).second) {
      throw invalidArgument(target.authority() + " is listed twice.");
    }
    hosts.push_back({.target = target.text(),
                     .name = target.fileStem(),
                     .phaseStart = std::chrono::steady_clock::now()});
  }
  return hosts;
}

void dropData(HostStatus& host) {
  std::error_code ignored;
  for (const SavedFile& file : host.files) std::filesystem::remove(file.path, ignored);
  host.files.clear();
  host.phase = Phase::kFailed;
  host.error = cancelledFailure();
}

}  // namespace

Capture::Capture(CaptureOptions options, const Logdir& logdir)
    : id_(randomHex(16)),
      options_(std::move(options)),
      logdir_(logdir),
      session_(id_),
      status_{.hosts = initialHosts(options_)} {
  if (!options_.continuous) {
    status_.runs.push_back(logdir_.createRun());
    // A master stores its workers' profiles under the session's name.
    session_ = options_.workers.empty() ? status_.runs[0] + "_" + id_ : status_.runs[0];
  }
  thread_ = std::thread(&Capture::run, this);
}

Capture::~Capture() { thread_.join(); }

CaptureStatus Capture::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

bool Capture::running() const {
  const std::lock_guard lock(mutex_);
  return status_.state == CaptureState::kRunning;
}

bool Capture::stopRequested() const {
  const std::lock_guard lock(mutex_);
  return status_.stopRequested;
}

bool Capture::cancelRequested() const {
  const std::lock_guard lock(mutex_);
  return status_.cancelRequested;
}

void Capture::stop() {
  const std::lock_guard lock(mutex_);
  if (status_.state != CaptureState::kRunning || status_.stopRequested) return;
  // Set first: the recording must end even if its last snapshot has nowhere to go.
  status_.stopRequested = true;
  requested_.notify_all();
  if (options_.continuous) status_.runs.push_back(logdir_.createRun());
}

void Capture::cancel() {
  const std::lock_guard lock(mutex_);
  if (status_.state != CaptureState::kRunning) return;
  status_.cancelRequested = true;
  requested_.notify_all();
}

void Capture::snapshot() {
  const std::lock_guard lock(mutex_);
  if (!options_.continuous || status_.state != CaptureState::kRunning || status_.stopRequested) {
    throw invalidArgument("Only a continuous capture that is still running takes snapshots.");
  }
  status_.runs.push_back(logdir_.createRun());
  requested_.notify_all();
}

void Capture::updateHost(size_t host, const std::function<void(HostStatus&)>& change) {
  const std::lock_guard lock(mutex_);
  change(status_.hosts[host]);
}

bool Capture::sleepUntil(WallTime time) {
  std::unique_lock lock(mutex_);
  return !requested_.wait_until(
      lock, time, [this] { return status_.stopRequested || status_.cancelRequested; });
}

std::string Capture::awaitSnapshot(size_t index) {
  std::unique_lock lock(mutex_);
  requested_.wait(lock, [&] {
    return index < status_.runs.size() || status_.stopRequested || status_.cancelRequested;
  });
  return index < status_.runs.size() && !status_.cancelRequested ? status_.runs[index] : "";
}

void Capture::run() {
  const WallTime start = std::chrono::system_clock::now() + options_.delay;
  std::vector<std::thread> threads;
  for (size_t host = 0; host < options_.targets.size(); ++host) {
    threads.emplace_back(&Capture::runHost, this, host, start);
  }
  for (std::thread& thread : threads) thread.join();
  finish();
}

void Capture::runHost(size_t host, WallTime requestedStart) {
  const auto began = std::chrono::steady_clock::now();
  std::optional<Failure> error;
  try {
    HostCapture(*this, host).run(requestedStart);
  } catch (const Failure& failure) {
    error = failure;
  } catch (const std::exception& exception) {
    error = Failure("internal", exception.what());
  }
  updateHost(host, [&](HostStatus& status) {
    status.phase = error ? Phase::kFailed : Phase::kSaved;
    status.error = error;
    status.totalTime = std::chrono::steady_clock::now() - began;
  });
}

void Capture::finish() {
  const std::lock_guard lock(mutex_);
  auto& hosts = status_.hosts;
  // Snapshots were each asked for and delivered, so a cancel leaves them.
  if (status_.cancelRequested && !options_.continuous) {
    std::for_each(hosts.begin(), hosts.end(), dropData);
  }
  for (const std::string& run : status_.runs) logdir_.removeRunIfEmpty(run);
  logdir_.removeSessionIfEmpty(session_);

  const bool anySaved = std::any_of(hosts.begin(), hosts.end(), [](const HostStatus& host) {
    return host.phase == Phase::kSaved;
  });
  status_.state = anySaved ? CaptureState::kDone : CaptureState::kFailed;
  if (status_.cancelRequested) status_.state = CaptureState::kCancelled;
}

}  // namespace tracelane
