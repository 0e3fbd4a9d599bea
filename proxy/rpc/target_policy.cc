#include "proxy/rpc/target_policy.h"

#include "proxy/base/failure.h"

namespace tracelane {
namespace {

void checkNamesCredentials(const Address& address) {
  if (address.security == Security::kGoogle && !address.files.contains("credentials")) {
    throw invalidArgument(
        address.text() + " names no credentials, and the proxy never looks for any itself.",
        "Add ?credentials=FILE to the address on the command line.");
  }
}

}  // namespace

void TargetPolicy::allow(std::string_view text) {
  allowed_.push_back(parseAddress(text));
  checkNamesCredentials(allowed_.back());
}

Address TargetPolicy::admit(std::string_view text) const {
  Address wanted = parseAddress(text);
  for (const Address& address : allowed_) {
    if (address.text() == wanted.text() &&
        (wanted.files.empty() || wanted.files == address.files)) {
      return address;
    }
  }
  if (!wanted.files.empty()) {
    throw Failure("target-not-allowed", "A request cannot name certificate or key files.",
                  "Give the whole address to --allow-target at start.");
  }
  if (!isLoopback(wanted.host)) {
    throw Failure("target-not-allowed", wanted.text() + " is not among the allowed targets.",
                  "Restart with --allow-target " + wanted.text() +
                      ", or forward its port to this machine with ssh -L.");
  }
  checkNamesCredentials(wanted);
  return wanted;
}

}  // namespace tracelane
