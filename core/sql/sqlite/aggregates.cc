#include "core/sql/sqlite/aggregates.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>

namespace tracelane::sql {
namespace {

struct Aggregate {
  const char* name;
  // What its second argument is for the largest value. Zero where it has none.
  int whole;
  // There is at least one value, and it may reorder them.
  double (*compute)(std::span<double> values, double share);
};

double nth(std::span<double> values, size_t index) {
  std::nth_element(values.begin(), values.begin() + static_cast<ptrdiff_t>(index), values.end());
  return values[index];
}

double interpolated(std::span<double> values, double share) {
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<size_t>(place);
  const double low = nth(values, below);
  const double beyond = place - static_cast<double>(below);
  if (beyond == 0) return low;
  const std::span<double> above = values.subspan(below + 1);
  return low + beyond * (*std::min_element(above.begin(), above.end()) - low);
}

double byNearestRank(std::span<double> values, double share) {
  // 0.07 * 100 is a little over 7.
  const double rank = std::ceil(share * static_cast<double>(values.size()) * (1 - 1e-15));
  return nth(values, static_cast<size_t>(std::max(rank, 1.0)) - 1);
}

double sampleDeviation(std::span<double> values, double) {
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += value;
  double squares = 0;
  for (const double value : values) squares += (value - sum / count) * (value - sum / count);
  return count > 1 ? std::sqrt(squares / (count - 1)) : NAN;
}

constexpr auto kAggregates = std::to_array<Aggregate>({
    {"median", 0, interpolated},
    {"percentile", 100, interpolated},
    {"percentile_cont", 1, interpolated},
    {"percentile_disc", 1, byNearestRank},
    {"stddev", 0, sampleDeviation},
});

// SQLite makes it, as zeros. The values are in its memory too, and so under its limit.
struct Sample {
  double* values;
  size_t count;
  size_t capacity;
  double share;
  // A window asks again for each row of an unchanged frame.
  bool hasResult;
  double result;
};

const Aggregate& aggregateOf(sqlite3_context* context) {
  return *static_cast<const Aggregate*>(sqlite3_user_data(context));
}

bool isNumeric(sqlite3_value* value) {
  const int type = sqlite3_value_numeric_type(value);
  return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

void refuse(sqlite3_context* context, const std::string& rule) {
  sqlite3_result_error(context, (aggregateOf(context).name + ("() " + rule)).c_str(), -1);
}

void addValue(sqlite3_context* context, int, sqlite3_value** arguments) {
  auto* sample = static_cast<Sample*>(sqlite3_aggregate_context(context, sizeof(Sample)));
  if (sample == nullptr) return sqlite3_result_error_nomem(context);
  const int whole = aggregateOf(context).whole;
  const double share = whole == 0 ? 0.5 : sqlite3_value_double(arguments[1]) / whole;
  if (whole != 0 && (!isNumeric(arguments[1]) || share < 0 || share > 1 ||
                     (sample->count > 0 && share != sample->share))) {
    return refuse(context,
                  "takes one number from 0 to " + std::to_string(whole) + " after the value");
  }
  if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) return;
  if (!isNumeric(arguments[0])) return refuse(context, "takes numbers, not text");
  if (sample->count == sample->capacity) {
    const size_t capacity = 16 + sample->capacity + sample->capacity / 2;
    void* grown = sqlite3_realloc64(sample->values, sqlite3_uint64{capacity} * sizeof(double));
    if (grown == nullptr) return sqlite3_result_error_nomem(context);
    sample->values = static_cast<double*>(grown);
    sample->capacity = capacity;
  }
  sample->values[sample->count++] = sqlite3_value_double(arguments[0]);
  sample->share = share;
  sample->hasResult = false;
}

Sample* sampleSoFar(sqlite3_context* context) {
  return static_cast<Sample*>(sqlite3_aggregate_context(context, 0));
}

void removeValue(sqlite3_context* context, int, sqlite3_value** arguments) {
  Sample* sample = sampleSoFar(context);
  if (sample == nullptr || !isNumeric(arguments[0])) return;
  double* const end = sample->values + sample->count;
  double* const found = std::find(sample->values, end, sqlite3_value_double(arguments[0]));
  if (found != end) *found = sample->values[--sample->count];
  sample->hasResult = false;
}

void giveResult(sqlite3_context* context) {
  Sample* sample = sampleSoFar(context);
  if (sample == nullptr || sample->count == 0) return;
  if (!sample->hasResult)
    sample->result = aggregateOf(context).compute({sample->values, sample->count}, sample->share);
  sample->hasResult = true;
  sqlite3_result_double(context, sample->result);
}

void finishSample(sqlite3_context* context) {
  giveResult(context);
  if (const Sample* sample = sampleSoFar(context)) sqlite3_free(sample->values);
}

}  // namespace

void addAggregates(sqlite3* database) {
  for (const Aggregate& aggregate : kAggregates) {
    sqlite3_create_window_function(database, aggregate.name, aggregate.whole == 0 ? 1 : 2,
                                   SQLITE_UTF8 | SQLITE_DETERMINISTIC,
                                   const_cast<Aggregate*>(&aggregate), addValue, finishSample,
                                   giveResult, removeValue, nullptr);
  }
}

}  // namespace tracelane::sql
