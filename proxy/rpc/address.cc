#include "proxy/rpc/address.h"

#include <arpa/inet.h>
#include <netinet/in.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "proxy/base/failure.h"
#include "proxy/base/text.h"

namespace tracelane {
namespace {

constexpr int kMaxPort = 65535;
constexpr size_t kMaxHostBytes = 180;  // Leaves room for a port and a suffix in a file name.

Failure badAddress(std::string_view text, const std::string& reason) {
  return invalidArgument("The address " + inQuotes(text) + " " + reason + ".",
                         "Write HOST:PORT, grpc://HOST:PORT or grpc+insecure://HOST:PORT for "
                         "cleartext, grpc+ssl://HOST:PORT for TLS, or "
                         "grpc+google://HOST:PORT?credentials=FILE.");
}

std::optional<in_addr> parseIpv4(const std::string& host) {
  in_addr address{};
  if (inet_pton(AF_INET, host.c_str(), &address) != 1) return std::nullopt;
  return address;
}

std::optional<in6_addr> parseIpv6(const std::string& host) {
  in6_addr address{};
  if (!host.starts_with('[') || !host.ends_with(']') || host.find('\0') != std::string::npos ||
      inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) != 1) {
    return std::nullopt;
  }
  return address;
}

bool isHostName(const std::string& host) {
  return !host.empty() && host.size() <= kMaxHostBytes && !host.starts_with('.') &&
         host.find("..") == std::string::npos &&
         std::all_of(host.begin(), host.end(), [](unsigned char c) {
           return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
         });
}

// Removes the scheme from `rest`, if it starts with one.
Security takeScheme(std::string_view text, std::string_view& rest) {
  const size_t colon = rest.find(':');
  if (colon == std::string_view::npos || rest.starts_with('[')) return Security::kCleartext;
  const std::string scheme = lowercase(rest.substr(0, colon));
  const std::string_view after = rest.substr(colon + 1);
  const bool slashes = after.starts_with("//");
  const bool portFollows = after.find_first_not_of("0123456789") == std::string_view::npos;
  if (scheme == "grpc" && !slashes && (after.empty() || !portFollows)) {
    throw badAddress(text, "does not say which kind of gRPC connection to use");
  }
  if (!slashes && !scheme.starts_with("grpc+")) return Security::kCleartext;

  rest = after.substr(slashes ? 2 : 0);
  if (scheme == "grpc" || scheme == "grpc+insecure") return Security::kCleartext;
  if (scheme == "grpc+ssl") return Security::kTls;
  if (scheme == "grpc+google") return Security::kGoogle;
  throw badAddress(text, "has the unknown scheme " + inQuotes(scheme));
}

bool takesParameter(Security security, std::string_view name) {
  if (name == "credentials") return security == Security::kGoogle;
  return security != Security::kCleartext &&
         (name == "root_certificates" || name == "private_key" || name == "certificate_chain");
}

void readParameters(std::string_view text, std::string_view query, Address& address) {
  for (const std::string_view parameter : split(query, '&')) {
    const size_t equals = parameter.find('=');
    const std::string_view name = parameter.substr(0, equals);
    if (!takesParameter(address.security, name)) {
      throw invalidArgument(
          "The address " + inQuotes(text) + " cannot take the parameter " + inQuotes(name) + ".",
          "grpc+ssl takes root_certificates, private_key and certificate_chain. grpc+google also "
          "takes credentials.");
    }
    if (equals == std::string_view::npos || equals + 1 == parameter.size()) {
      throw badAddress(text, "gives no path for " + std::string(name));
    }
    address.files[std::string(name)] = parameter.substr(equals + 1);
  }
  if (address.files.contains("private_key") != address.files.contains("certificate_chain")) {
    throw badAddress(text, "needs both private_key and certificate_chain, or neither");
  }
}

}  // namespace

std::string Address::text() const {
  if (security == Security::kCleartext) return authority();
  return (security == Security::kTls ? "grpc+ssl://" : "grpc+google://") + authority();
}

std::string Address::fileStem() const {
  std::string stem = authority();
  std::erase_if(stem, [](char c) { return c == '[' || c == ']'; });
  std::replace(stem.begin(), stem.end(), ':', '_');
  return stem;
}

Address parseAddress(std::string_view text) {
  Address address;
  const size_t question = text.find('?');
  std::string_view rest = text.substr(0, question);
  address.security = takeScheme(text, rest);
  if (rest.ends_with('/')) rest.remove_suffix(1);

  const size_t colon = rest.ends_with(']') ? std::string_view::npos : rest.rfind(':');
  address.host = lowercase(rest.substr(0, colon));
  if (!isHostName(address.host) && !parseIpv6(address.host)) {
    throw badAddress(text, "has no valid host");
  }
  if (colon != std::string_view::npos) {
    const std::optional<int> port = parseInteger(rest.substr(colon + 1), 1, kMaxPort);
    if (!port) throw badAddress(text, "has neither a port from 1 to 65535 nor a known scheme");
    address.port = *port;
  }
  if (question != std::string_view::npos) readParameters(text, text.substr(question + 1), address);
  return address;
}

std::string urlHost(const std::string& host) {
  return host.find(':') == std::string::npos ? host : "[" + host + "]";
}

bool isIpLiteral(const std::string& host) { return parseIpv4(host) || parseIpv6(host); }

bool isLoopback(const std::string& host) {
  if (const auto ipv4 = parseIpv4(host)) return ntohl(ipv4->s_addr) >> 24U == IN_LOOPBACKNET;
  if (const auto ipv6 = parseIpv6(host)) return IN6_IS_ADDR_LOOPBACK(&*ipv6);
  return host == "localhost";
}

}  // namespace tracelane
