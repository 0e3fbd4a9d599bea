#include "proxy/capture/registry.h"

#include <algorithm>
#include <utility>

#include "proxy/base/text.h"

namespace tracelane {
namespace {

constexpr size_t kMaxRemembered = 100;

bool isRunning(const std::shared_ptr<Capture>& capture) { return capture->running(); }

}  // namespace

std::shared_ptr<Capture> Registry::start(CaptureOptions options) {
  const std::lock_guard lock(mutex_);
  if (closed_) throw Failure("closed", "The proxy is shutting down.");
  if (countRunning() >= maxRunning_) {
    throw Failure("too-many", std::to_string(maxRunning_) + " captures are running already.",
                  "Wait for one to end, or raise --max-captures.");
  }
  if (captures_.size() >= kMaxRemembered) {
    const auto oldest = std::find_if_not(captures_.begin(), captures_.end(), isRunning);
    if (oldest != captures_.end()) captures_.erase(oldest);
  }
  return captures_.emplace_back(std::make_shared<Capture>(std::move(options), logdir_));
}

std::shared_ptr<Capture> Registry::find(const std::string& id) const {
  for (const auto& capture : all()) {
    if (capture->id() == id) return capture;
  }
  throw Failure("not-found", "There is no capture " + inQuotes(id) + ".",
                "The proxy may have been restarted. Its saved runs are still in the logdir.");
}

std::vector<std::shared_ptr<Capture>> Registry::all() const {
  const std::lock_guard lock(mutex_);
  return {captures_.rbegin(), captures_.rend()};
}

void Registry::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const auto& capture : captures_) {
    try {
      capture->stop();
    } catch (const Failure&) {
      capture->cancel();  // Its last snapshot has nowhere to go.
    }
  }
}

void Registry::cancelAll() const {
  for (const auto& capture : all()) capture->cancel();
}

bool Registry::anyRunning() const {
  const std::lock_guard lock(mutex_);
  return countRunning() > 0;
}

int Registry::countRunning() const {
  return static_cast<int>(std::count_if(captures_.begin(), captures_.end(), isRunning));
}

}  // namespace tracelane
