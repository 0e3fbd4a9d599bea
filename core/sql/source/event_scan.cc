#include "core/sql/source/event_scan.h"

#include <algorithm>
#include <utility>

#include "core/analysis/tables/event_table.h"
#include "core/base/ordering.h"
#include "core/sql/source/event_filter.h"

namespace tracelane::sql {
namespace {

// Below this share of all events, looking at each is quicker than building an index of names.
constexpr uint32_t kEventsPerCandidate = 64;
constexpr uint32_t kEventsBetweenPauses = 1 << 15;

class EventScan final : public Scan {
 public:
  EventScan(Indexes& indexes, std::string step)
      : indexes_(&indexes),
        model_(&indexes.hostSet().model()),
        trace_(&model_->trace()),
        step_(std::move(step)),
        filter_(indexes) {}

  void open(const Plan& plan, const std::vector<Filter>& filters) override {
    prepareColumns(plan.columns);
    filter_.set(filters, step_);
    uint32_t candidates = 0;
    for (const IndexRange ids : filter_.ids()) candidates += ids.to - ids.from;
    const bool areMany = candidates > trace_->idCount() / kEventsPerCandidate;
    const std::optional<StringId> name = filter_.name();
    const bool needsSorting = plan.order != Order::kNatural && !name;
    descends_ = needsSorting && plan.order == Order::kByNameDescending;
    const bool usesNames = name ? areMany || (candidates > kBatchRows && indexes_->hasNames())
                                : needsSorting && areMany;
    names_ = usesNames ? &indexes_->names() : nullptr;

    ranges_.clear();
    if (!usesNames) {
      ranges_ = filter_.ids();
    } else if (name) {
      for (const IndexRange ids : filter_.ids()) ranges_.push_back(names_->find(*name, ids));
    } else {
      ranges_ = {names_->all()};
    }
    testsIds_ = usesNames && !name && candidates < names_->all().to;
    sortsFirst_ = needsSorting && !usesNames;
    nextRange_ = 0;
    found_.clear();
    batch_ = {0, 0};
  }

  uint32_t nextBatch() override {
    if (sortsFirst_) {
      findUpTo(SIZE_MAX);
      permute(found_, sortedIndexes(found_.size(), [&](uint32_t a, uint32_t b) {
                return trace_->name(found_[a].event) < trace_->name(found_[b].event);
              }));
      if (descends_) std::reverse(found_.begin(), found_.end());
      sortsFirst_ = false;
    }
    if (batch_.to == found_.size()) {
      found_.clear();
      batch_ = {0, 0};
    }
    findUpTo(batch_.to + kBatchRows);
    batch_ = {batch_.to, std::min(batch_.to + kBatchRows, static_cast<uint32_t>(found_.size()))};
    return batch_.to - batch_.from;
  }

  uint32_t rowId(uint32_t place) override { return found_[batch_.from + place].event.id; }

  void readCells(uint32_t index, uint32_t first, uint32_t count, CellWriter& out) override {
    const EventColumn& column = eventColumns()[index];
    const bool mayBeNull = isNullWhenEmpty(column.id);
    for (const TrackEvent& row : std::span(found_).subspan(batch_.from + first, count)) {
      out.add(column.read(*model_, row), column.unit, mayBeNull);
      if (out.isFull()) return;
    }
  }

 private:
  void prepareColumns(uint64_t wanted) {
    for (size_t i = 0; i < eventColumns().size() && wanted != preparedColumns_; ++i) {
      const auto prepare = eventColumns()[i].prepare;
      if (prepare == nullptr || (wanted >> i & 1) == 0) continue;
      for (HostId host = 0; host < trace_->hosts.size(); ++host) prepare(*model_, host);
    }
    preparedColumns_ = wanted;
  }

  void findUpTo(size_t count) {
    while (found_.size() < count && nextRange_ < ranges_.size()) {
      IndexRange& range = ranges_[nextRange_];
      const size_t room = std::min<size_t>(count - found_.size(), kBatchRows);
      const uint32_t seen = range.from == range.to ? 0
                            : names_ != nullptr    ? findInIndex(range, room)
                                                   : findInRow(range, room);
      if ((range.from += seen) == range.to) ++nextRange_;
      if ((seenSincePause_ += seen + 1) < kEventsBetweenPauses) continue;
      seenSincePause_ = 0;
      pauseIfDue();
    }
  }

  // Both add at most `room` events from the start of a range, and say how many they looked at.
  uint32_t findInRow(IndexRange ids, size_t room) {
    const EventPlace place = trace_->locate(ids.from);
    const Track& track = trace_->tracks()[place.track];
    const uint32_t most = std::min(
        {ids.to - ids.from, track.rows[place.row].size() - place.index, kEventsBetweenPauses});
    RowCursor cursor(trace_->types, track, place.row, place.index);
    uint32_t seen = 0;
    for (; seen < most && room > 0; ++seen) {
      const TrackEvent row{&track, cursor.take()};
      if (!keeps(row)) continue;
      found_.push_back(row);
      --room;
    }
    return seen;
  }

  uint32_t findInIndex(IndexRange positions, size_t room) {
    const size_t start = found_.size();
    const uint32_t seen = std::min(positions.to - positions.from, static_cast<uint32_t>(room));
    found_.resize(start + seen);
    const std::span<TrackEvent> added = std::span(found_).subspan(start);
    names_->read(descends_ ? positions.to - positions.from - seen : positions.from, added);
    if (descends_) std::reverse(added.begin(), added.end());
    const auto end = std::remove_if(added.begin(), added.end(), [&](const TrackEvent& row) {
      return !keeps(row) || (testsIds_ && !isCandidate(row.event.id));
    });
    found_.resize(start + static_cast<size_t>(end - added.begin()));
    return seen;
  }

  [[nodiscard]] bool keeps(const TrackEvent& row) const {
    if (!filter_.keeps(row.event)) return false;
    if (step_.empty()) return true;
    const Step* step = stepOf(*model_, row);
    return step != nullptr && step->isCalled(step_);
  }

  [[nodiscard]] bool isCandidate(EventId id) const {
    const std::vector<IndexRange>& all = filter_.ids();
    const auto found =
        std::partition_point(all.begin(), all.end(), [&](IndexRange ids) { return ids.to <= id; });
    return found != all.end() && found->from <= id;
  }

  Indexes* indexes_;
  RunModel* model_;
  const Trace* trace_;
  std::string step_;
  EventFilter filter_;
  uint64_t preparedColumns_ = 0;

  // What is left to look at: positions in `names_`, or without that, ids.
  const NameIndex* names_ = nullptr;
  std::vector<IndexRange> ranges_;
  size_t nextRange_ = 0;
  bool testsIds_ = false;
  bool sortsFirst_ = false;
  // Then a position counts from the end of the index.
  bool descends_ = false;
  uint32_t seenSincePause_ = 0;

  std::vector<TrackEvent> found_;
  // Those of them that SQLite is reading.
  IndexRange batch_{0, 0};
};

}  // namespace

std::unique_ptr<Scan> scanOfEvents(Indexes& indexes, std::string step) {
  return std::make_unique<EventScan>(indexes, std::move(step));
}

}  // namespace tracelane::sql
