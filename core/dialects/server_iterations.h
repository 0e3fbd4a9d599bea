#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tracelane {

// The size of one iteration of an inference server. Each part is absent where its marker omits it.
struct IterationSize {
  std::optional<int64_t> requests;
  std::optional<int64_t> tokens;
  std::optional<int64_t> prefillRequests;
  std::optional<int64_t> prefillTokens;
  std::optional<int64_t> decodeRequests;
  std::optional<int64_t> decodeTokens;
};

struct ServerIteration {
  // "prefill", "decode", "mixed", or the server's own word for another mode.
  std::string kind;
  IterationSize size;
};

ServerIteration readServerIteration(std::string_view marker);

}  // namespace tracelane
