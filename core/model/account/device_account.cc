#include "core/model/account/device_account.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/model/recordings.h"

namespace tracelane {
namespace {

constexpr size_t kGapsKept = 5;
// A wait that takes longer found work, though that may have started only after it.
constexpr Picos kLongestIdleSync = 20 * kPicosPerMicro;

bool awaitsLaunches(size_t state) { return state >= reason::kHostOp; }

}  // namespace

DeviceAccountant::DeviceAccountant(const Host& host, DeviceIndex device,
                                   const std::vector<TimeRange>& windows,
                                   const std::vector<CollectiveCall>& calls,
                                   std::vector<Picos>& exposed)
    : host_(&host),
      device_(device),
      windows_(windows),
      ledger_(host.clock.offset, sortedMarks(windows, markPlaces_)),
      calls_(&calls),
      exposed_(&exposed) {
  account_.steps.resize(windows.size());
}

TimeSplit* DeviceAccountant::stepAt(Picos time) {
  while (currentStep_ < windows_.size() && windows_[currentStep_].end <= time) ++currentStep_;
  const bool inside = currentStep_ < windows_.size() && windows_[currentStep_].start <= time;
  return inside ? &account_.steps[currentStep_] : nullptr;
}

void DeviceAccountant::expose(Picos from, Picos to) {
  const std::vector<CollectiveCall>& calls = *calls_;
  from -= host_->clock.offset;
  to -= host_->clock.offset;
  for (; nextCall_ < calls.size() && calls[nextCall_].start < to; ++nextCall_) {
    const DeviceIndex device = calls[nextCall_].device;
    if (device == device_ || (device == kNoDevice && device_ == 0)) openCalls_.push_back(nextCall_);
  }
  std::erase_if(openCalls_,
                [&](size_t at) { return calls[at].start + calls[at].duration <= from; });
  for (const size_t at : openCalls_) {
    (*exposed_)[at] +=
        std::min(to, calls[at].start + calls[at].duration) - std::max(from, calls[at].start);
  }
}

inline void DeviceAccountant::observe(size_t state, Picos from, Picos to) {
  if (state == reason::kCollective || state == reason::kHostCollective) expose(from, to);
  // The device ran dry while the host waited for it.
  if (awaitsLaunches(state) && lastSync_.start <= busyUntil_ && busyUntil_ <= lastSync_.end &&
      busyUntil_ != -kForever) {
    account_.whole.idleAfterSync += to - from;
    if (TimeSplit* step = stepAt(from)) step->idleAfterSync += to - from;
  }
}

void DeviceAccountant::keepGap(TimeRange gap) {
  std::vector<TimeRange>& gaps = account_.gaps;
  if (gaps.size() == kGapsKept && gap.duration() <= gaps.back().duration()) return;
  if (recordingAt(*host_, gap.start) != recordingAt(*host_, gap.end)) return;
  auto place = gaps.end();
  while (place != gaps.begin() && place[-1].duration() < gap.duration()) --place;
  gaps.insert(place, {gap.start - host_->clock.offset, gap.end - host_->clock.offset});
  if (gaps.size() > kGapsKept) gaps.pop_back();
}

void DeviceAccountant::add(const Stretch& stretch, bool isOwn) {
  const auto observer = [this](size_t state, Picos from, Picos to) { observe(state, from, to); };
  if (notesLastWork_ && stretch.start >= busyUntil_ && !isOwn) {
    ledger_.advanceTo(busyUntil_, observer);
    atLastWork_ = ledger_.total();
    notesLastWork_ = false;
  }
  ledger_.add(stretch.state, stretch.start, stretch.end, observer);
  if (isOwn) {
    if (busyUntil_ == -kForever) {
      beforeFirstWork_ = ledger_.total();
    } else if (stretch.start > busyUntil_) {
      keepGap({busyUntil_, stretch.start});
    }
    busyUntil_ = std::max(busyUntil_, stretch.end);
    notesLastWork_ = true;
  } else if ((stretch.state == reason::kSync || stretch.state == reason::kBlockingCopy) &&
             (stretch.start <= busyUntil_ + kLongestPromptCall ||
              stretch.end - stretch.start > kLongestIdleSync)) {
    // A copy and the wait that follows it are one synchronisation.
    const bool isNew = stretch.start > lastSync_.end + kPicosPerMicro * 10;
    lastSync_ = {isNew ? stretch.start : lastSync_.start, std::max(lastSync_.end, stretch.end)};
    if (!isNew) return;
    ++account_.whole.syncCount;
    if (TimeSplit* step = stepAt(stretch.start)) ++step->syncCount;
  }
}

DeviceAccount DeviceAccountant::finish() {
  const auto observer = [this](size_t state, Picos from, Picos to) { observe(state, from, to); };
  if (notesLastWork_) {
    ledger_.advanceTo(busyUntil_, observer);
    atLastWork_ = ledger_.total();
  }
  ledger_.advanceTo(host_->clock.offset + host_->duration, observer);
  account_.whole.reasons = ledger_.total();
  for (size_t i = 0; i < reason::kCount; ++i)
    account_.whileActive.reasons[i] = atLastWork_[i] - beforeFirstWork_[i];
  for (size_t i = 1; i < host_->recordings.size(); ++i) {
    const Picos between =
        std::max<Picos>(0, host_->recordings[i].range.start - host_->recordings[i - 1].range.end);
    for (TimeSplit* split : {&account_.whole, &account_.whileActive}) {
      Picos& unrecorded = split->reasons[reason::kUnrecorded];
      unrecorded -= std::min(unrecorded, between);
    }
  }
  for (size_t i = 0; i < windows_.size(); ++i) {
    ledger_.advanceTo(windows_[i].end, observer);
    account_.steps[i].reasons = ledger_.between(markPlaces_[2 * i], markPlaces_[2 * i + 1]);
    const Ledger::Times& before = ledger_.atMark(markPlaces_[2 * i]);
    account_.communicationBefore.push_back(before[reason::kCollective] +
                                           before[reason::kHostCollective]);
  }
  return std::move(account_);
}

}  // namespace tracelane
