#include "proxy/rpc/call_failure.h"

#include <grpcpp/support/status_code_enum.h>

#include "proxy/base/text.h"

namespace tracelane {
namespace {

bool mentions(const std::string& message, std::string_view words) {
  return lowercase(message).find(words) != std::string::npos;
}

Failure unreachable(const Address& address, const std::string& message) {
  if (mentions(message, "ssl") || mentions(message, "handshake") ||
      mentions(message, "peer name")) {
    return {"tls-failed", "TLS with " + address.text() + " failed: " + printable(message),
            "Check root_certificates, the name in the server's certificate, and that the server "
            "speaks TLS. The servers of JAX and TensorFlow do not."};
  }
  if (mentions(message, "http1.x server")) {
    return {"not-a-profiler", "A web server answers at " + address.authority() + ", not gRPC.",
            "Give the port that the job passed to its profiler server, not a dashboard's."};
  }
  const std::string port = std::to_string(address.port);
  const std::string advice =
      "Start the profiler server in the job, with jax.profiler.start_server(" + port +
      ") or tf.profiler.experimental.server.start(" + port +
      "), and check the host, the port and the scheme.";
  if (mentions(message, "connection refused")) {
    return {"unreachable", "Nothing is listening at " + address.authority() + ".", advice};
  }
  return {"unreachable", "Cannot reach " + address.text() + ": " + printable(message), advice};
}

Failure unimplemented(const Address& address, std::string_view method) {
  std::string advice = "Check that the port belongs to a profiler server.";
  if (method.starts_with("ProfileAnalysis/")) {
    advice = "Only Cloud TPU masters offer it. Name each host as a target instead.";
  } else if (method.ends_with("/Monitor")) {
    advice = "Only Cloud TPU servers offer it. Take a short capture instead.";
  } else if (method.ends_with("ContinuousProfiling") || method.ends_with("/GetSnapshot")) {
    advice = "Continuous profiling needs a recent JAX. Capture for a fixed duration instead.";
  }
  return {"unimplemented",
          "The server at " + address.text() + " does not offer " + std::string(method) + ".",
          advice};
}

}  // namespace

Failure callFailure(const Address& address, std::string_view method, bool reached, int statusCode,
                    const std::string& statusMessage) {
  const std::string target = address.text();
  const std::string detail = printable(statusMessage);
  // Today's servers report a held profiler as INTERNAL, so only the text tells.
  if (statusCode == grpc::ALREADY_EXISTS || mentions(statusMessage, "another profil")) {
    return {"busy", "The profiler at " + target + " is busy: " + detail,
            "Wait for the other capture, or end the trace that the program started itself."};
  }
  if (statusCode == grpc::UNAVAILABLE && !reached) return unreachable(address, statusMessage);
  if (statusCode == grpc::UNAVAILABLE || statusMessage == "Stream removed") {
    return {"connection-lost", "Lost " + target + " before it answered: " + detail,
            "Check whether the job ended or ran out of memory. A shorter capture needs less."};
  }
  switch (statusCode) {
    case grpc::UNIMPLEMENTED:
      return unimplemented(address, method);
    case grpc::DEADLINE_EXCEEDED:
      return {"timed-out", target + " did not answer in time.",
              "Check that the job still runs, or try a shorter capture."};
    case grpc::UNAUTHENTICATED:
    case grpc::PERMISSION_DENIED:
      return {"denied", target + " refused the call: " + detail,
              "Check the credentials in the address."};
    case grpc::RESOURCE_EXHAUSTED:
      return {"too-large", target + " could not deliver its answer: " + detail,
              "A reply cannot pass 2 GiB. Try a shorter capture or lower tracer levels."};
    default:
      return {"target-error",
              target + " failed with gRPC status " + std::to_string(statusCode) + ": " + detail,
              "See the job's log. If it could not write a file, give --remote-logdir a folder "
              "that the job can write to."};
  }
}

Failure cancelledFailure() { return {"cancelled", "The capture was cancelled."}; }

void checkAnalysisError(const std::string& errorMessage) {
  if (errorMessage.empty()) return;
  throw Failure("target-error", "The analysis service reported: " + printable(errorMessage),
                "Check that it can read and write the logdir, or set --remote-logdir.");
}

}  // namespace tracelane
