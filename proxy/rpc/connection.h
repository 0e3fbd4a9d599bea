#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "proxy/base/bytes.h"
#include "proxy/base/failure.h"
#include "proxy/rpc/address.h"

namespace grpc {
class Channel;
}

namespace tracelane {

struct Reply {
  Pieces bytes;
  std::shared_ptr<void> owner;
};

template <typename Message>
Message parseReply(const Pieces& bytes) {
  Message message;
  if (!message.ParseFromString(join(bytes))) {
    throw Failure("bad-reply", "The target's reply is not a valid message.",
                  "Check that the port belongs to a profiler server.");
  }
  return message;
}

// Unary calls to one server, for one thread. The channel opens on first use. This is the only part
// of the proxy that sees gRPC, whose headers are slow to compile.
class Connection {
 public:
  // Runs many times a second while a call waits, and may make calls itself. False cancels.
  using KeepWaiting = std::function<bool()>;

  explicit Connection(Address address) : address_(std::move(address)) {}

  // Returns once the server is reached or is known not to be; the next call reports which.
  bool reach(const KeepWaiting& keepWaiting);

  // `method` is "Service/Method". Throws a Failure unless the status is OK.
  Reply call(std::string_view method, const std::string& request, std::chrono::milliseconds timeout,
             const KeepWaiting& keepWaiting);

 private:
  Address address_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace tracelane
