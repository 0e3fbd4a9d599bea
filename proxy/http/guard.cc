#include "proxy/http/guard.h"

#include <algorithm>

#include "proxy/base/failure.h"
#include "proxy/base/text.h"
#include "proxy/rpc/address.h"

namespace tracelane {
namespace {

constexpr int kMaxBodyBytes = 64 * 1024;

bool equalInConstantTime(const std::string& given, const std::string& expected) {
  if (given.size() != expected.size()) return false;
  unsigned difference = 0;
  for (size_t i = 0; i < given.size(); ++i) {
    difference |= static_cast<unsigned char>(given[i] ^ expected[i]);
  }
  return difference == 0;
}

// A page can point a name of its own at this machine, and is then of the same origin as the proxy.
void checkHost(const Guard& guard, const std::string& authority) {
  const std::string host =
      authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
  const auto& allowed = guard.allowedHosts;
  if (isLoopback(host) || (guard.beyondLoopback && isIpLiteral(host)) ||
      std::find(allowed.begin(), allowed.end(), host) != allowed.end()) {
    return;
  }
  throw Failure("forbidden", "The proxy does not answer to the name " + inQuotes(host) + ".",
                "Start it with --allow-host and that name.");
}

bool isFromOtherOrigin(const Guard::Headers& header, const std::string& authority) {
  const std::string origin = lowercase(header("Origin"));
  if (!origin.empty()) return origin != "http://" + authority && origin != "https://" + authority;
  // Images, scripts and links carry no Origin.
  const std::string site = header("Sec-Fetch-Site");
  return site == "cross-site" || site == "same-site";
}

// The HTTP library's own limit does not hold for chunked, compressed or open-ended bodies.
void checkBody(const Guard::Headers& header) {
  if (!parseInteger(header("Content-Length"), 0, kMaxBodyBytes) ||
      !header("Transfer-Encoding").empty() || !header("Content-Encoding").empty()) {
    throw Failure("request-too-large",
                  "A request needs a Content-Length of at most 64 KiB, and no encoding.");
  }
}

}  // namespace

void Guard::check(const std::string& method, const Headers& header) const {
  const std::string authority = lowercase(header("Host"));
  checkHost(*this, authority);
  // A browser asks before it sends the token.
  if (method == "OPTIONS") return;
  if ((alwaysNeedsToken || beyondLoopback || isFromOtherOrigin(header, authority)) &&
      !equalInConstantTime(header("Authorization"), "Bearer " + token)) {
    throw Failure("unauthorized", "This request needs the proxy's token.",
                  "Send the token that it printed at start, as \"Authorization: Bearer TOKEN\".");
  }
  if (method != "GET") checkBody(header);
}

}  // namespace tracelane
