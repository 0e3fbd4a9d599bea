#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "proxy/capture/options.h"
#include "proxy/capture/status.h"
#include "proxy/logdir/logdir.h"

namespace tracelane {

// One job: a thread for each host, and the status that they and the HTTP threads share.
class Capture {
 public:
  using WallTime = std::chrono::system_clock::time_point;

  Capture(CaptureOptions options, const Logdir& logdir);
  // Waits for the job to end.
  ~Capture();
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const CaptureOptions& options() const { return options_; }
  [[nodiscard]] const Logdir& logdir() const { return logdir_; }
  [[nodiscard]] CaptureStatus status() const;
  [[nodiscard]] bool running() const;
  [[nodiscard]] bool stopRequested() const;
  [[nodiscard]] bool cancelRequested() const;

  void stop();
  void cancel();
  void snapshot();

  // For the hosts' threads.
  void updateHost(size_t host, const std::function<void(HostStatus&)>& change);
  // False if the job is stopped or cancelled first.
  bool sleepUntil(WallTime time);
  // The run that snapshot number `index` goes to, once it is asked for. Empty if it never will be.
  std::string awaitSnapshot(size_t index);
  // The name that the targets know this job by. They remember a stop by it, so it is never reused.
  [[nodiscard]] const std::string& session() const { return session_; }

 private:
  void run();
  void runHost(size_t host, WallTime requestedStart);
  void finish();

  const std::string id_;
  const CaptureOptions options_;
  const Logdir& logdir_;
  std::string session_;

  mutable std::mutex mutex_;
  std::condition_variable requested_;
  CaptureStatus status_;
  std::thread thread_;
};

}  // namespace tracelane
