#pragma once

// The SQL by which a finding's figures are worked out again from the tables.

#include <span>
#include <string>

#include "core/analysis/findings/finding_context.h"
#include "core/analysis/summaries/trend.h"

namespace tracelane {

// One row, with a column for each figure, in their order.
std::string queryOf(const Finding& finding);

// A literal in printable ASCII, whatever bytes the text has.
std::string sqlText(std::string_view text);
std::string sqlMillis(Picos time);
// "= a", or "IN (a, b)".
std::string sqlOneOf(const std::vector<std::string>& literals);
// "host = 'rank 0'"
std::string isOnHost(const Trace& trace, HostId host);

// These give what follows FROM.

std::string rowOf(const Step& step);
std::string rowOf(const KindSummary& kind);
std::string rowOf(const Subject& subject);
// Of any table that has a step's `host`, `kind` and `event`, and a row for each of them.
std::string rowsOf(FindingContext& context, std::span<const Step* const> steps,
                   std::string_view table = "steps");
// The `place`, from 0, and the `duration_ms` on the slowest host, of each step of the job.
std::string seriesOf(FindingContext& context, std::span<const Step* const> steps);

// An aggregate over such a series.
std::string trendSql(const Trend& trend, size_t place);
// A label's total time in a step, or its median over several.
std::string labelTimeSql(const Trace& trace, const LabelTime& entry,
                         std::span<const Step* const> steps);
// The total time of a label of threads within a range.
std::string labelTimeSql(const Trace& trace, const LabelTime& entry, HostId host, TimeRange range);

// Their numbers, or their names where they have none.
Figure stepsFigure(FindingContext& context, const std::vector<const Step*>& steps);
// For a profile that has steps.
Figure typicalStepFigure(const FindingContext& context);

}  // namespace tracelane
