#include "tests/core/support/random_json.h"

#include "core/base/numbers.h"

namespace tracelane {
namespace {

std::string micros(int64_t picos) {
  std::string text;
  appendScaled(text, picos, 6);
  return text;
}

std::string randomValue(Random& random) {
  if (random.oneIn(2)) return std::to_string(random.anyMagnitude(62));
  return random.pick({"-17", "0.25", "1e+300", "18446744073709551615", "true", "null", R"("plain")",
                      R"("a \"quoted\" \\ \n word")", R"("größe 😀")", "[[1,2],[]]",
                      R"(["a]","}:"])", R"({"inner":{"deep":[1]}})"});
}

}  // namespace

std::vector<std::string> randomJsonEvents(Random& random, size_t count) {
  constexpr int64_t kFirstPicos = 1'000'000;
  const int spanBits = 12 + static_cast<int>(random.below(30));
  const bool overlaps = random.oneIn(2);
  std::vector<std::string> events;
  for (size_t serial = 0; serial < count; ++serial) {
    int64_t start = serial == 0 ? 0 : random.below(int64_t{1} << spanBits);
    int64_t duration = random.anyMagnitude(spanBits - 2);
    if (!overlaps) {
      // Aligned powers of two either nest or are apart.
      duration = int64_t{1} << random.below(spanBits - 2);
      start &= -duration;
    }
    const char phase = random.pick({'X', 'X', 'X', 'X', 'X', 'X', 'i', 'C'});
    const std::string colon = random.pick({":", ": "});
    const auto member = [&](const std::string& key, const std::string& value) {
      return '"' + key + '"' + colon + value;
    };
    const std::string name =
        phase == 'C' ? "load" : random.pick({"Gemm", "norm_"}) + std::to_string(random.below(5));
    std::string event =
        "{" + member("ph", {'"', phase, '"'}) + ", " + member("name", '"' + name + '"');
    event += ", " + member("pid", "1") + ", " + member("tid", std::to_string(random.below(3)));
    event += ", " + member("ts", micros(kFirstPicos + start));
    if (phase == 'X') event += ", " + member("dur", micros(duration));
    event += ", " + member("args", "{") + member("serial", std::to_string(serial));
    if (phase == 'C') event += ", " + member("watts", std::to_string(random.below(1000) - 500));
    if (phase != 'C' && random.oneIn(2)) event += ", " + member("value", randomValue(random));
    events.push_back(event + "}}");
  }
  return events;
}

std::string jsonTraceOf(const std::vector<std::string>& events, std::string_view separator) {
  std::string json = R"({"traceEvents": [)";
  for (const std::string& event : events) {
    if (&event != events.data()) json += separator;
    json += event;
  }
  return json + "]}";
}

}  // namespace tracelane
