#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/store/track.h"

namespace tracelane {

struct Figure {
  std::string label;
  // Unused where there is text.
  double value;
  std::string_view unit;
  // Works it out from the finding's `from`, or by a subquery. See finding_query.h.
  std::string sql;
  std::string text;

  static Figure time(std::string label, Picos time, std::string sql) {
    return {std::move(label), toMillis(time), "ms", std::move(sql)};
  }
  static Figure count(std::string label, size_t count, std::string sql) {
    return {std::move(label), static_cast<double>(count), "", std::move(sql)};
  }
  static Figure bytes(std::string label, double bytes, std::string sql) {
    return {std::move(label), bytes, "bytes", std::move(sql)};
  }
};

struct Finding {
  enum class Weight {
    // Comes first, whatever it costs.
    kFailure,
    // Makes the profile unhealthy.
    kProblem,
    // Too small to matter alone: shown only beside a problem.
    kDetail,
    // Costs no time, and is always shown.
    kFact,
  };

  std::string_view code;
  Weight weight = Weight::kProblem;
  // One plain sentence.
  std::string summary;
  // Over the whole profile.
  std::optional<Picos> cost;
  std::vector<Figure> figures;
  // What follows FROM in the query of its figures. Empty where each is a subquery.
  std::string from;
  // Sentences that back it up, so that one cause needs only one finding.
  std::vector<std::string> evidence;
  // Empty where none fits.
  std::string advice;
  std::optional<HostId> host;
  // Empty for a finding about no step in particular.
  std::string step;
  std::optional<TimeRange> range;
  std::vector<EventId> events;
};

}  // namespace tracelane
