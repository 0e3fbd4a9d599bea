#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/sql/source/indexes.h"
#include "core/sql/source/scan.h"

namespace tracelane::sql {

// What a condition on a column of `events` can save, for SQLite's planner.
struct EventAccess {
  // The rows that an equality leaves, at a guess. Zero where no condition is of use.
  double equalRows = 0;
  bool takesBounds = false;
  bool takesPart = false;
};
EventAccess accessTo(std::string_view columnId, const Trace& trace);

// The conditions on a scan of `events`, in the store's terms.
class EventFilter {
 public:
  explicit EventFilter(Indexes& indexes);

  // May pause. `step` is a step's name or number, or empty.
  void set(const std::vector<Filter>& filters, const std::string& step);

  // Sorted and apart. They hold every event that the conditions on place and time leave.
  [[nodiscard]] const std::vector<IndexRange>& ids() const { return ids_; }
  [[nodiscard]] std::optional<StringId> name() const { return name_; }
  // The other conditions.
  [[nodiscard]] bool keeps(const EventRef& event) const {
    return event.duration >= wanted_.duration.start && event.duration <= wanted_.duration.end &&
           (!testsType_ || keepsType(event.type));
  }

 private:
  struct Wanted {
    IndexRange ids{0, kNoEvent};
    TimeRange start;
    TimeRange duration;
    Picos leastEnd = -kForever;
    std::optional<std::string_view> host;
    std::optional<std::string_view> track;
    std::optional<std::vector<IndexRange>> stepIds;
  };

  void add(const Filter& filter);
  void narrowIds(double least, double most);
  void narrowToTrack(double id);
  void narrowToChildren(double parent);
  void narrowToStep(std::optional<std::string_view> name, std::optional<double> number);
  void findIds();
  void addIds(IndexRange ids);
  void addIdsOfRow(const Track& track, uint32_t row, IndexRange ids);
  [[nodiscard]] bool keepsType(TypeId type) const;

  Indexes* indexes_;
  const Trace* trace_;
  // Derived tracks come after the file's own.
  EventId ownIdCount_ = 0;

  Wanted wanted_;
  std::vector<IndexRange> ids_;
  std::optional<StringId> name_;
  std::optional<StringId> category_;
  bool testsType_ = false;
  // In lower case. Each name is searched for it once.
  std::string part_;
  mutable std::vector<std::optional<bool>> hasPartByType_;
};

}  // namespace tracelane::sql
