#pragma once

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/import/imported_host.h"
#include "core/store/track_builder.h"

namespace tracelane {

class ExpansionBudget;
class SplitImporter;
struct FilePart;

// A time base of a file. JSON has one, and an XSpace one for each line.
struct Clock {
  // Events outside it are left out, for a load of one range.
  TimeRange keep;
  // Of all events, kept or not.
  Picos first = kForever;
  Picos last = -kForever;
  // Added to its times, gives the host's. Often known only once the file has ended.
  Picos shift = 0;

  void observe(Picos start, Picos end) {
    first = std::min(first, start);
    last = std::max(last, end);
  }
  bool admit(Picos start, Picos end) {
    observe(start, end);
    return keep.meets(start, end);
  }
  [[nodiscard]] bool isUsed() const { return first <= last; }
};

// What an importer makes of one file. It joins the trace only if the whole import succeeds.
class HostDraft : public ImportedHost {
 public:
  // With `keep`, the nth clock keeps the nth range, and any further clock keeps nothing.
  HostDraft(Trace& trace, std::optional<std::vector<TimeRange>> keep);

  [[nodiscard]] StringPool& strings() const { return trace_->strings; }
  [[nodiscard]] EventTypes& types() const { return trace_->types; }

  Clock& addClock();
  Clock& clock(size_t index) { return clocks_[index]; }
  [[nodiscard]] const std::deque<Clock>& clocks() const { return clocks_; }
  // Importers call it for each track that they begin, so that the limit stops them early.
  void countTrack(uint64_t offset);
  // `track.process` indexes `processes`, and `track.flowsOf` is a result of this function.
  TrackId addTrack(Track track, const Clock& clock);
  void addUntimedTrack(TrackBuilder builder, ProcessId process);

  // All that it holds so far, for another draft of the same file to append.
  FilePart takeAsPart();
  void appendPart(FilePart& part);

  // Hands everything over, with the host's first event at time zero.
  ImportedHost finish();
  // Undoes what a failed import left in the trace.
  void abandon();

  // Of the files before this one.
  size_t earlierTrackCount = 0;
  // That of the wrappers around the file, if any.
  ExpansionBudget* expansionBudget = nullptr;
  // Set by an importer that is one.
  SplitImporter* splitImporter = nullptr;
  Notes notes;
  // The Unix time at which the clocks' shifted times are zero.
  std::optional<int64_t> wallClockZeroNs;
  // The same moment in the file's own time.
  double fileZeroSeconds = 0;

 private:
  Trace* trace_;
  TypeId firstType_;
  std::optional<std::vector<TimeRange>> keep_;
  std::deque<Clock> clocks_;
  // Null for an untimed track.
  std::vector<const Clock*> clockOfTrack_;
  size_t begunTracks_ = 0;
};

}  // namespace tracelane
