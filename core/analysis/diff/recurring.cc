#include "core/analysis/diff/recurring.h"

#include <cmath>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

// A step is slow at this share above the median, and at this many spreads.
constexpr double kSlowShare = 0.2;
constexpr double kSlowSpreads = 4;

bool recurs(size_t count, size_t stepCount) {
  return count >= 3 || (count == 2 && stepCount <= 10);
}

}  // namespace

Recurring recurringOf(std::vector<double> samples, size_t stepCount) {
  const auto steps = static_cast<double>(stepCount);
  if (2 * samples.size() <= stepCount) {
    double sum = 0;
    double squares = 0;
    for (const double sample : samples) {
      sum += sample;
      squares += sample * sample;
    }
    const bool isOneOff = !recurs(samples.size(), stepCount);
    const double deviation =
        std::sqrt(std::max(0.0, squares / steps - sum * sum / (steps * steps)));
    return {
        sum / steps,
        isOneOff ? deviation : robustSpread(samples) * static_cast<double>(samples.size()) / steps,
        isOneOff};
  }
  samples.resize(stepCount);
  Recurring usual{median(samples), robustSpread(samples)};
  const double slowFrom =
      usual.value + std::max(kSlowShare * std::fabs(usual.value), kSlowSpreads * usual.spread);
  std::vector<double> excesses;
  for (const double sample : samples) {
    if (sample > slowFrom) excesses.push_back(sample - usual.value);
  }
  // By their median too, so that one far slower step among them stays a one-off.
  if (recurs(excesses.size(), stepCount))
    usual.value += percentile(excesses, 0.5) * static_cast<double>(excesses.size()) / steps;
  return usual;
}

}  // namespace tracelane
