#pragma once

#include <map>
#include <string>
#include <string_view>

namespace tracelane {

enum class Security { kCleartext, kTls, kGoogle };

// Where a profiler server is, and how to reach it.
struct Address {
  static constexpr int kDefaultPort = 8466;

  Security security = Security::kCleartext;
  // Lowercase. An IPv6 address keeps its brackets.
  std::string host;
  int port = kDefaultPort;
  // Paths by parameter name: root_certificates, private_key, certificate_chain, credentials.
  std::map<std::string, std::string> files;

  [[nodiscard]] std::string authority() const { return host + ":" + std::to_string(port); }
  // The canonical spelling, without the paths.
  [[nodiscard]] std::string text() const;
  // The stem of the files captured from it.
  [[nodiscard]] std::string fileStem() const;
};

Address parseAddress(std::string_view text);

// Puts an IPv6 address in brackets, as `Address::host` has it.
std::string urlHost(const std::string& host);

// Neither looks a name up.
bool isIpLiteral(const std::string& host);
bool isLoopback(const std::string& host);

}  // namespace tracelane
