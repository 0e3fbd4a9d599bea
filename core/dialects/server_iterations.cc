#include "core/dialects/server_iterations.h"

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

using Count = std::optional<int64_t>;

// The digits that follow the first `key`.
Count numberAfter(std::string_view text, std::string_view key) {
  constexpr size_t kMostDigits = 12;
  const size_t at = text.find(key);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + key.size());
  return parseInteger(text.substr(0, std::min(kMostDigits, text.find_first_not_of("0123456789"))));
}

Count either(Count first, Count second) { return first ? first : second; }

// Of "context_2(6144)" or "context_2(sq6144sk...)".
Count tokensOfPhase(std::string_view marker, std::string_view phase) {
  takePart(marker, phase);
  marker = takePart(marker, ")");
  return either(numberAfter(marker, "(sq"), numberAfter(marker, "("));
}

std::string kindByPhases(const IterationSize& size) {
  const bool prefills = size.prefillRequests.value_or(0) > 0;
  const bool decodes = size.decodeRequests.value_or(0) > 0;
  if (prefills) return decodes ? "mixed" : "prefill";
  return decodes ? "decode" : "idle";
}

ServerIteration readVllm(std::string_view marker) {
  IterationSize size{
      .prefillRequests = either(numberAfter(marker, "context_"), numberAfter(marker, "new_")),
      .prefillTokens = tokensOfPhase(marker, "context_"),
      .decodeRequests = either(numberAfter(marker, "generation_"), numberAfter(marker, "cached_")),
      .decodeTokens = tokensOfPhase(marker, "generation_")};
  size.requests = size.prefillRequests.value_or(0) + size.decodeRequests.value_or(0);
  if (size.prefillTokens && size.decodeTokens)
    size.tokens = *size.prefillTokens + *size.decodeTokens;
  return {kindByPhases(size), size};
}

// "step[EXTEND bs=2 toks=14721]" or "prefill[bs=2 tok=14721]".
ServerIteration readBracketed(std::string_view marker) {
  std::string_view rest = marker;
  std::string_view mode = takePart(rest, "[");
  if (mode == "step") mode = takePart(rest, " ");
  ServerIteration iteration{mode == "EXTEND" ? "prefill" : foldCase(mode)};
  IterationSize& size = iteration.size;
  size.requests = numberAfter(marker, "bs=");
  size.tokens = either(numberAfter(marker, " toks="), numberAfter(marker, " tok="));
  if (iteration.kind == "decode") {
    size.decodeRequests = size.requests;
    size.decodeTokens = size.tokens = either(size.tokens, size.requests);
  } else if (iteration.kind == "prefill") {
    size.prefillRequests = size.requests;
    size.prefillTokens = size.tokens;
  } else {
    size.prefillRequests = numberAfter(marker, " c=");
    size.prefillTokens = numberAfter(marker, " c_sq=");
    size.decodeRequests = numberAfter(marker, " g=");
    size.decodeTokens = numberAfter(marker, " g_sq=");
    if (!size.tokens && (size.prefillTokens || size.decodeTokens)) {
      size.tokens = size.prefillTokens.value_or(0) + size.decodeTokens.value_or(0);
    }
  }
  return iteration;
}

}  // namespace

ServerIteration readServerIteration(std::string_view marker) {
  return marker.starts_with("execute_") ? readVllm(marker) : readBracketed(marker);
}

}  // namespace tracelane
