#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/base/paged_array.h"
#include "core/base/time.h"
#include "core/store/counter_series.h"
#include "core/store/row.h"

namespace tracelane {

using HostId = uint32_t;
using ProcessId = uint32_t;
using TrackId = uint32_t;
// Dense: the events of a row have consecutive ids, as do the rows of a track.
using EventId = uint32_t;
constexpr EventId kNoEvent = UINT32_MAX;

enum class TrackKind {
  // A thread or stream, whose events nest.
  kSlices,
  // Spans with no parents.
  kAsync,
  // Instants whose numeric arguments are samples.
  kCounter,
  // The flow events of the track `Track::flowsOf`.
  kFlow,
  // Events with no usable time, placed at their host's start.
  kUntimed,
};

// The row of each event of a track, in time order. It lets a walk merge rows with no comparisons.
class RowOrder {
 public:
  [[gnu::always_inline]] void push(uint32_t row) {
    if (row <= UINT8_MAX && !isWide_) {
      narrow_.push(static_cast<uint8_t>(row));
    } else {
      isWide_ = true;
      wide_.push(row);
    }
  }
  [[gnu::always_inline]] uint32_t operator[](size_t position) const {
    return !isWide_ || position < narrow_.size() ? narrow_[position]
                                                 : wide_[position - narrow_.size()];
  }
  void shrink() {
    narrow_.shrink();
    wide_.shrink();
  }

  // For an image: see core/import/image/archive.h.
  template <class Archive>
  void transferParts(Archive& archive) {
    archive(narrow_, wide_, isWide_);
  }

 private:
  PagedArray<uint8_t> narrow_;
  PagedArray<uint32_t> wide_;
  bool isWide_ = false;
};

struct Track {
  std::string name;
  // The file's own id for it: a tid, or an XLine's id as signed decimal text.
  std::string key;
  TrackKind kind = TrackKind::kSlices;
  ProcessId process = 0;
  int64_t sortIndex = 0;
  bool derived = false;
  // For kFlow: the track of the same thread's slices, which may be empty.
  TrackId flowsOf = 0;
  // Added to the rows' own times, gives trace time. Cursors do that for their callers.
  Picos shift = 0;

  std::vector<Row> rows;
  // Empty for a track of one row.
  RowOrder order;
  // False where the parent of every event is in the row directly above it.
  bool hasOverlaps = false;
  std::vector<CounterSeries> series;

  // Set when the track joins a trace.
  TrackId id = 0;
  HostId host = 0;
  uint32_t eventCount = 0;
  std::vector<EventId> firstIdOfRow;
};

}  // namespace tracelane
