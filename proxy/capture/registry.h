#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "proxy/capture/capture.h"

namespace tracelane {

// The running captures and the recent ones.
class Registry {
 public:
  Registry(const Logdir& logdir, int maxRunning) : logdir_(logdir), maxRunning_(maxRunning) {}

  std::shared_ptr<Capture> start(CaptureOptions options);
  [[nodiscard]] std::shared_ptr<Capture> find(const std::string& id) const;
  // Newest first.
  [[nodiscard]] std::vector<std::shared_ptr<Capture>> all() const;

  // Refuses new captures, and stops those that run.
  void close();
  void cancelAll() const;
  [[nodiscard]] bool anyRunning() const;

 private:
  [[nodiscard]] int countRunning() const;

  const Logdir& logdir_;
  const int maxRunning_;
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Capture>> captures_;
  bool closed_ = false;
};

}  // namespace tracelane
