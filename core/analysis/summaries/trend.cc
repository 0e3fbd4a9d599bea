#include "core/analysis/summaries/trend.h"

#include <algorithm>
#include <cmath>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

constexpr size_t kLeastValues = 8;
constexpr size_t kLeastOnEachSide = 3;
// Of the lower level.
constexpr double kLeastChange = 0.1;
// In spreads: the least change, and what it must be for a side of one value.
constexpr double kLeastSpreads = 2;
constexpr double kSpreadsForOne = 9;

using Values = std::vector<double>;

double medianOf(const Values& values, size_t from, size_t to) {
  return median(
      {values.begin() + static_cast<ptrdiff_t>(from), values.begin() + static_cast<ptrdiff_t>(to)});
}

// Where the means before and after differ most surely. Outliers are clipped first.
Trend fitJump(const Values& values) {
  const size_t side = std::max(kLeastOnEachSide, values.size() / 50);
  Values sorted = values;
  std::sort(sorted.begin(), sorted.end());
  const auto clipped = [&](double value) {
    return std::clamp(value, sorted[side - 1], sorted[sorted.size() - side]);
  };
  double total = 0;
  for (const double value : values) total += clipped(value);
  const auto count = static_cast<double>(values.size());
  size_t best = side;
  double bestScore = 0;
  double before = 0;
  for (size_t at = 1; at + side <= values.size(); ++at) {
    before += clipped(values[at - 1]);
    const auto size = static_cast<double>(at);
    const double score =
        std::fabs(before - total * size / count) / std::sqrt(size * (count - size));
    if (at >= side && score > bestScore) {
      bestScore = score;
      best = at;
    }
  }
  return {Trend::Shape::kJump, medianOf(values, 0, best), medianOf(values, best, values.size()),
          values.size(), best};
}

// The line through the medians of the first and the last third.
Trend fitDrift(const Values& values) {
  const size_t third = Trend::thirdOf(values.size());
  const double early = medianOf(values, 0, third);
  const double late = medianOf(values, values.size() - third, values.size());
  const double overhang = (late - early) / static_cast<double>(values.size() - third) *
                          static_cast<double>(third - 1) / 2;
  return {Trend::Shape::kDrift,
          early - overhang,
          late + overhang,
          values.size(),
          0,
          *std::min_element(values.begin(), values.end())};
}

// Each value's distance from the trend. An outlier counts no more than the trend's whole change.
double misfitOf(const Values& values, const Trend& trend, double cap) {
  double sum = 0;
  for (size_t i = 0; i < values.size(); ++i)
    sum += std::min(cap, std::fabs(values[i] - trend.at(i)));
  return sum;
}

bool standsOut(const Values& values, const Trend& trend) {
  const bool jumps = trend.shape == Trend::Shape::kJump;
  Values residuals;
  for (size_t i = 0; i < values.size(); ++i) residuals.push_back(values[i] - trend.at(i));
  const size_t side =
      jumps ? std::min(trend.jumpAt, values.size() - trend.jumpAt) : values.size() / 5;
  const double spreads =
      std::max(kLeastSpreads, kSpreadsForOne / std::sqrt(static_cast<double>(side)));
  const double change = std::fabs(trend.last - trend.first);
  const double lower = std::min(trend.at(0), trend.at(values.size() - 1));
  if (lower <= 0 || change <= std::max(kLeastChange * lower, spreads * robustSpread(residuals)))
    return false;
  // It lasts: nearly all values on each side are nearer to their own level.
  const double middle = (trend.first + trend.last) / 2;
  const size_t earlyEnd = jumps ? trend.jumpAt : values.size() / 3;
  const size_t lateStart = jumps ? trend.jumpAt : values.size() - values.size() / 3;
  const auto holds = [&](size_t from, size_t to, bool above) {
    size_t count = 0;
    for (size_t i = from; i < to; ++i) count += (values[i] > middle) == above ? 1 : 0;
    return 4 * count > 3 * (to - from);
  };
  return holds(0, earlyEnd, trend.first > middle) &&
         holds(lateStart, values.size(), trend.last > middle);
}

}  // namespace

double Trend::at(size_t index) const {
  if (shape == Shape::kDrift)
    return std::max(least, first + (last - first) * static_cast<double>(index) /
                                       static_cast<double>(count - 1));
  return index < jumpAt ? first : last;
}

Trend fitTrend(const Values& values) {
  const double usual = median(values);
  const Trend level{Trend::Shape::kLevel, usual, usual, values.size()};
  if (values.size() < kLeastValues) return level;
  const Trend jump = fitJump(values);
  const Trend drift = fitDrift(values);
  const double cap = std::fabs(jump.last - jump.first);
  const Trend& best = misfitOf(values, drift, cap) < misfitOf(values, jump, cap) ? drift : jump;
  return standsOut(values, best) ? best : level;
}

}  // namespace tracelane
