#include "proxy/rpc/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <iterator>
#include <vector>

#include "proxy/base/text.h"
#include "proxy/rpc/call_failure.h"

namespace tracelane {
namespace {

constexpr std::chrono::milliseconds kTick{20};

std::chrono::system_clock::time_point fromNow(std::chrono::milliseconds duration) {
  return std::chrono::system_clock::now() + duration;
}

std::string readParameterFile(const Address& address, const std::string& parameter) {
  const auto path = address.files.find(parameter);
  if (path == address.files.end()) return "";
  std::ifstream file(path->second, std::ios::binary);
  std::string content(std::istreambuf_iterator<char>(file), {});
  if (content.empty()) {
    throw Failure("bad-credentials",
                  "The " + parameter + " file " + inQuotes(path->second) +
                      " is missing, unreadable or empty.",
                  "Check the path in the address.");
  }
  return content;
}

// Both kinds sign calls locally, so that neither contacts anything but the target.
std::shared_ptr<grpc::CallCredentials> googleCredentials(const Address& address) {
  std::string content = readParameterFile(address, "credentials");
  content.erase(content.find_last_not_of(" \r\n") + 1);
  std::shared_ptr<grpc::CallCredentials> credentials;
  if (content.find('{') != std::string::npos) {
    credentials = grpc::ServiceAccountJWTAccessCredentials(content);
  } else if (std::all_of(content.begin(), content.end(),
                         [](unsigned char c) { return std::isgraph(c) != 0; })) {
    credentials = grpc::AccessTokenCredentials(content);
  }
  if (!credentials) {
    throw Failure("bad-credentials",
                  "The credentials file holds neither a service account key nor an access token.",
                  "Name a service account's JSON key, or a file with the output of "
                  "`gcloud auth print-access-token`.");
  }
  return credentials;
}

std::shared_ptr<grpc::ChannelCredentials> channelCredentials(const Address& address) {
  if (address.security == Security::kCleartext) return grpc::InsecureChannelCredentials();
  auto tls = grpc::SslCredentials({readParameterFile(address, "root_certificates"),
                                   readParameterFile(address, "private_key"),
                                   readParameterFile(address, "certificate_chain")});
  if (address.security == Security::kTls) return tls;
  return grpc::CompositeChannelCredentials(tls, googleCredentials(address));
}

// The resolver is always spelt out, or a host named "unix" or "xds" would choose one. Loopback
// never goes through DNS, whose answer could point elsewhere.
std::string resolverTarget(const Address& address) {
  const std::string port = std::to_string(address.port);
  if (address.host == "localhost") return "ipv6:[::1]:" + port + ",[::ffff:127.0.0.1]:" + port;
  if (!isIpLiteral(address.host)) return "dns:///" + address.authority();
  return (address.host.starts_with('[') ? "ipv6:" : "ipv4:") + address.authority();
}

std::shared_ptr<grpc::Channel> openChannel(const Address& address) {
  // Without this hold, gRPC shuts down and restarts between captures, on whichever thread ends
  // last.
  [[maybe_unused]] static const bool kHeld = (grpc_init(), true);

  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(-1);
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, address.authority());
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // A shared connection would also share its back-off with the next attempt.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  return grpc::CreateCustomChannel(resolverTarget(address), channelCredentials(address), arguments);
}

Reply toReply(const grpc::ByteBuffer& buffer) {
  auto slices = std::make_shared<std::vector<grpc::Slice>>();
  Reply reply{.owner = slices};
  if (!buffer.Dump(slices.get()).ok()) return reply;
  for (const grpc::Slice& slice : *slices) {
    reply.bytes.emplace_back(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }
  return reply;
}

}  // namespace

bool Connection::reach(const KeepWaiting& keepWaiting) {
  if (!channel_) channel_ = openChannel(address_);
  for (;;) {
    const grpc_connectivity_state state = channel_->GetState(/*try_to_connect=*/true);
    if (state != GRPC_CHANNEL_IDLE && state != GRPC_CHANNEL_CONNECTING) {
      return state == GRPC_CHANNEL_READY;
    }
    if (!keepWaiting()) throw cancelledFailure();
    channel_->WaitForStateChange(state, fromNow(kTick));
  }
}

Reply Connection::call(std::string_view method, const std::string& request,
                       std::chrono::milliseconds timeout, const KeepWaiting& keepWaiting) {
  const bool reached = reach(keepWaiting);
  grpc::ClientContext context;
  context.set_deadline(fromNow(timeout));
  grpc::CompletionQueue queue;
  grpc::GenericStub stub(channel_);
  const grpc::Slice slice(request);
  const std::string path = "/tensorflow." + std::string(method);
  const auto call = stub.PrepareUnaryCall(&context, path, grpc::ByteBuffer(&slice, 1), &queue);

  grpc::ByteBuffer response;
  grpc::Status status;
  call->StartCall();
  call->Finish(&response, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  bool cancelled = false;
  while (queue.AsyncNext(&tag, &ok, fromNow(kTick)) == grpc::CompletionQueue::TIMEOUT) {
    if (cancelled || keepWaiting()) continue;
    cancelled = true;
    context.TryCancel();
  }

  if (cancelled) throw cancelledFailure();
  if (status.ok()) return toReply(response);
  if (status.error_code() == grpc::StatusCode::UNAVAILABLE) channel_.reset();
  throw callFailure(address_, method, reached, status.error_code(), status.error_message());
}

}  // namespace tracelane
