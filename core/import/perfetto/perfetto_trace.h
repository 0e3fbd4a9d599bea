#pragma once

#include "core/import/gpu_words.h"
#include "core/import/perfetto/sequence.h"
#include "core/import/perfetto/track_marks.h"

namespace tracelane {

// What a packet says of the event in it.
struct EventPacket {
  Sequence& sequence;
  std::string_view message;
  std::optional<ClockTime> time;
  uint64_t machine;
  uint64_t offset;
};

// All that has been read of a trace.
struct PerfettoTrace {
  explicit PerfettoTrace(HostDraft& target)
      : draft(target),
        tracks(target),
        words{target.strings()},
        args(target.strings()),
        encoder(target.types()) {}

  // With `args`.
  void addMark(MarkedTrack& track, MarkedTrack::Mark kind, ClockTime time, const EventHead& head,
               uint64_t durationNs = 0) {
    track.marks.add(time.ns, MarkedTrack::pack(kind, time.clock, durationNs), head, args.items,
                    TypeEncoder::hashShape(head, args.items), encoder, draft.types());
  }
  // Counts what is not read, for a note.
  void skip(std::string_view what) { ++skipped[what]; }

  HostDraft& draft;
  TraceClocks clocks;
  MarkedTracks tracks;
  GpuWords words;
  ArgList args;
  TypeEncoder encoder;
  // By the id of a GPU event: the correlation of the call that launched it.
  KeyTable launchedIndex;
  std::vector<uint64_t> launchCorrelations;
  std::map<std::string_view, uint64_t> skipped;
};

void readTrackEvent(PerfettoTrace& trace, const EventPacket& packet);
void readGpuEvent(PerfettoTrace& trace, const EventPacket& packet);
// Pairs the marks, and hands the tracks to the draft.
void layOutTracks(PerfettoTrace& trace);

}  // namespace tracelane
