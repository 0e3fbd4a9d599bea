#pragma once

// Names the event behind a stretch of time from the data alone: no name is known beforehand.

#include <span>
#include <string>

#include "core/analysis/findings/advice.h"
#include "core/analysis/findings/finding_context.h"

namespace tracelane {

struct Cause {
  // Null where no event accounts for a fair share.
  const LabelTime* entry = nullptr;
  Picos usual = 0;
  // An event inside it that holds most of its extra time, or null.
  const LabelTime* inner = nullptr;

  explicit operator bool() const { return entry != nullptr; }
  [[nodiscard]] Picos extra() const { return entry->total - usual; }
  // As in `"checkpoint" (mostly in "write", called from "train.py(31): save")`.
  [[nodiscard]] std::string name(FindingContext& context) const;
  [[nodiscard]] std::string advice(const Trace& trace) const;
  // Adds its events.
  void showIn(FindingContext& context, Finding& finding) const;
};

// The median of a label's time in these ranges.
Picos usualTime(std::span<const TimeByLabel* const> ordinary, uint64_t key,
                Picos LabelTime::*time = &LabelTime::total);
// What took `extra` longer than it does in the median of the `ordinary` ranges.
Cause findCause(const Roles& roles, const TimeByLabel& actual,
                std::span<const TimeByLabel* const> ordinary, Picos extra);
// What the host's threads were doing for most of a range.
Cause findHostActivity(const Roles& roles, const TimeByLabel& actual);

// The event inside an entry's longest that holds most of its time as its own, or null.
const LabelTime* innerOf(const TimeByLabel& times, const LabelTime& outer);

// Time in these is a symptom of work elsewhere.
bool isWaiting(Activity activity);

}  // namespace tracelane
