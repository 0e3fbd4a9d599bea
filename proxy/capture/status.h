#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "proxy/base/failure.h"
#include "proxy/logdir/logdir.h"

namespace tracelane {

enum class Phase { kWaiting, kRecording, kCollecting, kSaved, kFailed };
enum class CaptureState { kRunning, kDone, kFailed, kCancelled };

struct HostStatus {
  std::string target;
  std::string name;
  Phase phase = Phase::kWaiting;
  int attempt = 1;
  std::chrono::steady_clock::time_point phaseStart;
  std::vector<SavedFile> files;
  std::optional<std::string> remotePath;
  std::optional<Failure> error;
  size_t snapshots = 0;
  // Set once the host has ended.
  std::optional<std::chrono::steady_clock::duration> totalTime;
};

struct CaptureStatus {
  CaptureState state = CaptureState::kRunning;
  // One run, or one for each snapshot asked for.
  std::vector<std::string> runs;
  bool stopRequested = false;
  bool cancelRequested = false;
  std::vector<HostStatus> hosts;
};

}  // namespace tracelane
