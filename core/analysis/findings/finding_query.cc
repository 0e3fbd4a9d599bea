#include "core/analysis/findings/finding_query.h"

#include <algorithm>

#include "core/base/numbers.h"

namespace tracelane {
namespace {

// "From aten::mm" in bytes gives from_aten_mm_bytes. The suffix gives the result its unit.
std::string columnOf(const Figure& figure) {
  constexpr size_t kLongestName = 40;
  std::string name;
  for (const char c : std::string_view(figure.label).substr(0, kLongestName)) {
    const char lower = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    if ((lower >= 'a' && lower <= 'z') || (lower >= '0' && lower <= '9')) {
      name += lower;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  if (!figure.unit.empty() && !name.ends_with('_')) name += '_';
  return name.append(figure.unit);
}

std::string idsOf(std::span<const EventId> ids) {
  std::vector<std::string> literals;
  for (const EventId id : ids) literals.push_back(std::to_string(id));
  return sqlOneOf(literals);
}

std::vector<EventId> markersOf(std::span<const Step* const> steps) {
  std::vector<EventId> ids;
  for (const Step* step : steps) ids.push_back(step->event);
  std::sort(ids.begin(), ids.end());
  return ids;
}

// By what they share, less the exceptions, where that is shorter than a list of them.
std::string isAmong(FindingContext& context, std::span<const Step* const> steps) {
  constexpr size_t kShortList = 5;
  const std::vector<EventId> ids = markersOf(steps);
  if (ids.size() <= kShortList) return "event " + idsOf(ids);
  const Step& first = *steps[0];
  bool sharesHost = true;
  bool sharesKind = true;
  for (const Step* step : steps) {
    sharesHost &= step->host == first.host;
    sharesKind &= step->kind == first.kind;
  }
  std::vector<EventId> exceptions;
  for (const HostId host : context.hostSet.hosts()) {
    if (sharesHost && host != first.host) continue;
    for (const Step& step : context.model.steps(host).steps) {
      if ((!sharesKind || step.kind == first.kind) && step.event > ids[0] &&
          step.event < ids.back() && !std::binary_search(ids.begin(), ids.end(), step.event))
        exceptions.push_back(step.event);
    }
  }
  if (exceptions.size() >= ids.size()) return "event " + idsOf(ids);
  std::string condition;
  if (sharesHost) condition += isOnHost(context.trace, first.host) + " AND ";
  if (sharesKind) condition += "kind = " + sqlText(context.trace.strings[first.kind]) + " AND ";
  condition +=
      sentence("event BETWEEN {} AND {}", {std::to_string(ids[0]), std::to_string(ids.back())});
  return exceptions.empty() ? condition : condition + " AND NOT event " + idsOf(exceptions);
}

std::string medianOfPlaces(size_t from, size_t to) {
  return sentence("median(duration_ms) FILTER (WHERE place BETWEEN {} AND {})",
                  {std::to_string(from), std::to_string(to - 1)});
}

}  // namespace

std::string queryOf(const Finding& finding) {
  std::string query;
  for (const Figure& figure : finding.figures) {
    const std::string column = columnOf(figure);
    query += query.empty() ? "SELECT " : ",\n  ";
    query += figure.sql == column ? column : sentence("{} AS {}", {figure.sql, column});
  }
  // A finding without figures is about rows that the profile lacks.
  if (query.empty()) query = "SELECT count(*) AS found";
  return finding.from.empty() ? query : query + "\nFROM " + finding.from;
}

std::string sqlText(std::string_view text) {
  const bool isPlain =
      std::all_of(text.begin(), text.end(), [](char c) { return c >= ' ' && c <= '~'; });
  std::string literal;
  for (const char c : text) {
    if (isPlain) {
      literal.append(c == '\'' ? 2 : 1, c);
    } else {
      for (const int shift : {4, 0}) literal += "0123456789abcdef"[c >> shift & 15];
    }
  }
  return sentence(isPlain ? "'{}'" : "CAST(x'{}' AS TEXT)", {literal});
}

std::string sqlMillis(Picos time) {
  std::string literal;
  appendDouble(literal, toMillis(time));
  return literal;
}

std::string sqlOneOf(const std::vector<std::string>& literals) {
  if (literals.size() == 1) return "= " + literals[0];
  std::string list;
  for (const std::string& literal : literals) list.append(list.empty() ? "" : ", ").append(literal);
  return sentence("IN ({})", {list});
}

std::string isOnHost(const Trace& trace, HostId host) {
  return "host = " + sqlText(trace.hosts[host].name);
}

std::string rowOf(const Step& step) { return "steps WHERE event = " + std::to_string(step.event); }

std::string rowOf(const KindSummary& kind) {
  return sentence("step_kinds WHERE kind = {}{}",
                  {sqlText(kind.name), kind.sizes.empty() ? "" : " AND min_tokens IS NULL"});
}

std::string rowOf(const Subject& subject) {
  return subject.kind != nullptr ? rowOf(*subject.kind) : "whole_profile";
}

std::string rowsOf(FindingContext& context, std::span<const Step* const> steps,
                   std::string_view table) {
  return sentence("{} WHERE {}", {table, isAmong(context, steps)});
}

std::string seriesOf(FindingContext& context, std::span<const Step* const> steps) {
  return sentence(
      "(SELECT row_number() OVER (ORDER BY job_step) - 1 AS place, max(duration_ms) AS duration_ms"
      "\n    FROM {} GROUP BY job_step)",
      {rowsOf(context, steps)});
}

std::string trendSql(const Trend& trend, size_t place) {
  if (trend.shape != Trend::Shape::kDrift) {
    return place < trend.jumpAt ? medianOfPlaces(0, trend.jumpAt)
                                : medianOfPlaces(trend.jumpAt, trend.count);
  }
  // On the line through the medians of the first and the last third.
  const size_t third = Trend::thirdOf(trend.count);
  const double share = (static_cast<double>(place) - static_cast<double>(third - 1) / 2) /
                       static_cast<double>(trend.count - third);
  return sentence("max(min(duration_ms), {} * {}\n    + {} * {})",
                  {medianOfPlaces(0, third), formatFixed(1 - share, 8),
                   medianOfPlaces(trend.count - third, trend.count), formatFixed(share, 8)});
}

std::string labelTimeSql(const Trace& trace, const LabelTime& entry,
                         std::span<const Step* const> steps) {
  const std::string isLabel =
      sentence("label = {} AND {}on_device",
               {sqlText(trace.strings[entry.label]), entry.onDevice ? "" : "NOT "});
  const std::string markers = idsOf(markersOf(steps));
  if (steps.size() < 2) {
    return sentence("(SELECT total(total_ms) FROM step_labels\n    WHERE step_event {} AND {})",
                    {markers, isLabel});
  }
  return sentence(
      "(SELECT median(coalesce(total_ms, 0)) FROM steps s LEFT JOIN step_labels\n"
      "    ON step_event = s.event AND {}\n    WHERE s.event {})",
      {isLabel, markers});
}

std::string labelTimeSql(const Trace& trace, const LabelTime& entry, HostId host, TimeRange range) {
  const std::string start = sqlMillis(range.start);
  const std::string end = sqlMillis(range.end);
  // An event inside another of its label counts once.
  return sentence(
      "(SELECT total(min(end_ms, {}) - max(start_ms, {})) FROM (\n"
      "    SELECT start_ms, end_ms, max(end_ms) OVER (PARTITION BY track_id ORDER BY start_ms, id\n"
      "      ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS covered_ms\n"
      "    FROM events WHERE {} AND label = {} AND end_ms > {} AND start_ms < {}\n"
      "      AND track_id IN (SELECT id FROM tracks WHERE role = 'thread')\n"
      "  ) WHERE covered_ms IS NULL OR end_ms > covered_ms)",
      {end, start, isOnHost(trace, host), sqlText(trace.strings[entry.label]), start, end});
}

Figure stepsFigure(FindingContext& context, const std::vector<const Step*>& steps) {
  return {.label = "Steps",
          .sql = sentence(
              "(SELECT group_concat(step, ', ') FROM (SELECT coalesce(number, {}) AS step\n"
              "    FROM {} ORDER BY job_step))",
              {steps[0]->inferred ? "replace(name, 'step ', '')" : "name", rowsOf(context, steps)}),
          .text = listSteps(steps)};
}

Figure typicalStepFigure(const FindingContext& context) {
  const KindSummary& kind = context.kinds[0];
  return Figure::time("Typical step", kind.duration,
                      sentence("(SELECT duration_ms FROM {})", {rowOf(kind)}));
}

}  // namespace tracelane
