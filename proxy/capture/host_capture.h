#pragma once

#include <string>
#include <string_view>

#include "proxy/capture/capture.h"
#include "proxy/rpc/connection.h"

namespace tracelane {

// The conversation with one target of a capture, from the first attempt to the saved files.
class HostCapture {
 public:
  HostCapture(Capture& capture, size_t host);

  // Throws the Failure that ends the host.
  void run(Capture::WallTime requestedStart);

 private:
  void recordOnce(Capture::WallTime start);
  void recordWorkers(Capture::WallTime start);
  void recordContinuously();
  void takeSnapshots();

  // Makes a call that lasts as long as the recording, and passes a stop on to the target.
  Reply callAndFollow(std::string_view method, const std::string& request, Capture::WallTime start);
  void saveReply(const Reply& reply, const std::string& run);
  void addFile(const SavedFile& file);
  void setPhase(Phase phase);
  [[nodiscard]] Connection::KeepWaiting untilCancelled() const;

  Capture& capture_;
  const CaptureOptions& options_;
  const Logdir& logdir_;
  const size_t host_;
  const std::string name_;
  Connection connection_;
};

}  // namespace tracelane
