#include "proxy/capture/host_capture.h"

#include <algorithm>

#include "proto/profiler_analysis.pb.h"
#include "proxy/base/text.h"
#include "proxy/capture/profile_request.h"
#include "proxy/rpc/call_failure.h"
#include "proxy/rpc/wire.h"

namespace tracelane {
namespace {

using std::chrono::milliseconds;
using std::chrono::system_clock;

// How long before a shared start time the hosts are called, so that every request is there in time.
constexpr milliseconds kSharedStartLead{500};
constexpr milliseconds kFirstBackOff{500};
constexpr milliseconds kMaxBackOff{8000};
constexpr std::chrono::seconds kControlTimeout{30};
// A target is silent while it collects, which takes about a minute for each 500 MB.
constexpr std::chrono::minutes kCollectionTimeout{15};

bool keepWaiting() { return true; }

bool isWorthRetrying(const Failure& failure) {
  return failure.code() == "busy" || failure.code() == "unreachable" ||
         failure.code() == "empty-trace";
}

Failure emptyTrace() {
  return {"empty-trace", "The trace is empty.",
          "The job may be idle, or the window shorter than a step: only events that start and end "
          "inside it are kept. Capture while the job runs steps, for longer, and with a host "
          "tracer level above 0."};
}

}  // namespace

HostCapture::HostCapture(Capture& capture, size_t host)
    : capture_(capture),
      options_(capture.options()),
      logdir_(capture.logdir()),
      host_(host),
      name_(options_.targets[host].fileStem()),
      connection_(options_.targets[host]) {}

void HostCapture::run(Capture::WallTime requestedStart) {
  const milliseconds lead = options_.targets.size() > 1 ? kSharedStartLead : milliseconds(0);
  Capture::WallTime start = requestedStart + lead;
  // The proxy waits out the delay itself: a waiting target holds its profiler and ignores a stop.
  if (!capture_.sleepUntil(start - lead)) {
    if (capture_.cancelRequested()) throw cancelledFailure();
    throw Failure("stopped-early", "The capture was stopped before it began to record.");
  }

  milliseconds backOff = kFirstBackOff;
  for (int attempt = 1;; ++attempt) {
    capture_.updateHost(host_, [&](HostStatus& status) { status.attempt = attempt; });
    try {
      if (options_.continuous) return recordContinuously();
      return options_.workers.empty() ? recordOnce(start) : recordWorkers(start);
    } catch (const Failure& failure) {
      if (attempt == options_.attempts || !isWorthRetrying(failure)) throw;
      setPhase(Phase::kWaiting);
      capture_.updateHost(host_, [&](HostStatus& status) { status.error = failure; });
      // Counted from the shared start, so that hosts which fail alike also retry together.
      start += backOff + lead;
      if (failure.code() == "empty-trace") start += options_.duration;
      start = std::max(start, system_clock::now());
      backOff = std::min(2 * backOff, kMaxBackOff);
      if (!capture_.sleepUntil(start - lead)) throw;
    }
  }
}

void HostCapture::recordOnce(Capture::WallTime start) {
  auto request = profileRequest(options_, logdir_.remoteIncoming(), capture_.session(), name_);
  // A lone host has nothing to keep in step with, and its clock may differ from ours.
  if (options_.targets.size() > 1) {
    request.mutable_opts()->set_start_timestamp_ns(
        std::chrono::nanoseconds(start.time_since_epoch()).count());
  }
  saveReply(callAndFollow("ProfilerService/Profile", request.SerializeAsString(), start),
            capture_.status().runs[0]);
}

void HostCapture::recordWorkers(Capture::WallTime start) {
  const std::string& run = capture_.session();
  tensorflow::NewProfileSessionRequest request;
  *request.mutable_request() = profileRequest(options_, logdir_.remoteRuns(), run, name_);
  request.mutable_request()->set_emit_xspace(false);
  request.set_repository_root(logdir_.remoteRuns());
  request.set_session_id(run);
  for (const std::string& worker : options_.workers) request.add_hosts(worker);

  const auto response = parseReply<tensorflow::NewProfileSessionResponse>(
      callAndFollow("ProfileAnalysis/NewSession", request.SerializeAsString(), start).bytes);
  checkAnalysisError(response.error_message());
  if (response.empty_trace()) throw emptyTrace();
  capture_.updateHost(host_, [&, files = logdir_.filesOf(run)](HostStatus& status) {
    status.files = files;
    if (files.empty()) status.remotePath = logdir_.remoteRuns() + "/" + run;
  });
}

void HostCapture::recordContinuously() {
  const auto stopRecording = [this] {
    try {
      connection_.call("ProfilerService/StopContinuousProfiling", "", kControlTimeout, keepWaiting);
      return true;
    } catch (const Failure&) {
      return false;
    }
  };
  const auto request =
      profileRequest(options_, logdir_.remoteIncoming(), capture_.session(), name_);
  connection_.reach(untilCancelled());
  try {
    // Never cancelled, since the recording could then be on without our knowing.
    connection_.call("ProfilerService/StartContinuousProfiling", request.SerializeAsString(),
                     kControlTimeout, keepWaiting);
  } catch (const Failure& failure) {
    if (failure.code() == "timed-out" || failure.code() == "connection-lost") stopRecording();
    throw;
  }

  try {
    takeSnapshots();
  } catch (...) {
    stopRecording();
    throw;
  }
  if (!stopRecording()) {
    throw Failure("not-stopped",
                  "The snapshots are saved, but the target did not confirm the stop.",
                  "If its profiler stays busy, restart the job.");
  }
}

void HostCapture::takeSnapshots() {
  bool anySaved = false;
  for (size_t index = 0;; ++index) {
    setPhase(Phase::kRecording);
    const std::string run = capture_.awaitSnapshot(index);
    if (run.empty()) break;
    setPhase(Phase::kCollecting);
    try {
      saveReply(
          connection_.call("ProfilerService/GetSnapshot", "", kCollectionTimeout, untilCancelled()),
          run);
      anySaved = true;
    } catch (const Failure& failure) {
      if (failure.code() != "empty-trace") throw;
    }
    capture_.updateHost(host_, [&](HostStatus& status) { status.snapshots = index + 1; });
  }
  if (capture_.cancelRequested()) throw cancelledFailure();
  if (!anySaved) throw emptyTrace();
}

Reply HostCapture::callAndFollow(std::string_view method, const std::string& request,
                                 Capture::WallTime start) {
  const bool reached = connection_.reach(untilCancelled());
  start = std::max(start, system_clock::now());
  bool terminated = false;
  const auto follow = [&] {
    if (capture_.cancelRequested()) return false;
    if (!reached) return true;
    if (capture_.stopRequested() && !terminated) {
      terminated = true;
      tensorflow::TerminateRequest terminate;
      terminate.set_session_id(capture_.session());
      try {
        connection_.call("ProfilerService/Terminate", terminate.SerializeAsString(),
                         kControlTimeout, untilCancelled());
        setPhase(Phase::kCollecting);
        start = system_clock::now() - options_.duration;
      } catch (const Failure& failure) {
        // The recording runs to its end, and its data is still worth having.
        capture_.updateHost(host_, [&](HostStatus& status) { status.error = failure; });
      }
    }
    const auto now = system_clock::now();
    if (now >= start) {
      setPhase(now < start + options_.duration ? Phase::kRecording : Phase::kCollecting);
    }
    return true;
  };
  Reply reply =
      connection_.call(method, request, 2 * options_.duration + kCollectionTimeout, follow);
  setPhase(Phase::kCollecting);
  return reply;
}

void HostCapture::saveReply(const Reply& reply, const std::string& run) {
  const auto [xspace, rest] =
      splitOffField(reply.bytes, tensorflow::ProfileResponse::kXspaceFieldNumber);
  const auto response = parseReply<tensorflow::ProfileResponse>(rest);
  const std::string fileName = name_ + ".xplane.pb";
  const std::string& session = capture_.session();
  const bool returnedData = !xspace.empty() || response.tool_data_size() > 0;
  if (response.empty_trace() || (options_.continuous && !returnedData)) {
    logdir_.discardIncoming(session, fileName);
    throw emptyTrace();
  }

  if (!xspace.empty()) {
    addFile(logdir_.save(run, fileName, xspace));
  } else if (const auto adopted = logdir_.adoptIncoming(session, run, fileName)) {
    addFile(*adopted);
  } else if (!returnedData) {
    capture_.updateHost(host_, [&](HostStatus& status) {
      status.remotePath = logdir_.remoteIncoming() + "/" + session + "/" + fileName;
    });
  }

  std::optional<Failure> firstFailure;
  for (const tensorflow::ProfileToolData& tool : response.tool_data()) {
    // The first is the server's scratch data; the second would repeat the XSpace.
    if (tool.name().ends_with("tf_stats_helper_result")) continue;
    if (tool.name() == "xplane.pb" && !xspace.empty()) continue;
    try {
      checkName(tool.name(), "target's file name");
      addFile(logdir_.save(run, name_ + "." + tool.name(), {tool.data()}));
    } catch (const Failure& failure) {
      if (!firstFailure) firstFailure = failure;
    }
  }
  if (firstFailure) throw Failure(*firstFailure);
}

void HostCapture::addFile(const SavedFile& file) {
  capture_.updateHost(host_, [&](HostStatus& status) { status.files.push_back(file); });
}

void HostCapture::setPhase(Phase phase) {
  capture_.updateHost(host_, [&](HostStatus& status) {
    if (status.phase == phase) return;
    status.phase = phase;
    status.phaseStart = std::chrono::steady_clock::now();
    status.error.reset();
  });
}

Connection::KeepWaiting HostCapture::untilCancelled() const {
  return [this] { return !capture_.cancelRequested(); };
}

}  // namespace tracelane
