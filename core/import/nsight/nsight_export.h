#pragma once

#include "core/import/gpu_words.h"
#include "core/import/nsight/export_tables.h"
#include "core/import/nsight/nccl_calls.h"
#include "core/import/timeline_builder.h"

namespace tracelane {

// What the readers of an export's tables share.
struct NsightExport {
  NsightExport(HostDraft& target, RandomFile& file)
      : draft(target),
        tables(target, file),
        timeline(target),
        words{target.strings()},
        args(target.strings()) {}

  // A global id has the thread in its lowest 24 bits, the process in the next, and then the
  // machine.
  static uint64_t pidOf(uint64_t globalId) {
    return (globalId >> 48) << 32 | ((globalId >> 24) & 0xffffff);
  }
  static uint64_t tidOf(uint64_t globalId) { return globalId & 0xffffff; }

  TimelineBuilder::Lane& thread(uint64_t globalTid) {
    return timeline.lane(timeline.process(pidOf(globalTid)), tidOf(globalTid));
  }
  // With `args`.
  void add(TimelineBuilder::Lane& lane, int64_t startNs, int64_t endNs, const EventHead& head) {
    ++draft.host.eventCount;
    timeline.add(lane, startNs, endNs, head, args.items);
  }

  HostDraft& draft;
  ExportTables tables;
  TimelineBuilder timeline;
  GpuWords words;
  ArgList args;
  NcclCalls nccl;
};

// A range that was still open when the recording ended.
struct OpenRange {
  TimelineBuilder::Lane* lane;
  int64_t startNs;
  EventHead head;
  std::vector<RawArg> args;
};

// In this order: ranges tell which launches are NCCL's, and those which kernels are.
std::vector<OpenRange> readRanges(NsightExport& file);
void readHostCalls(NsightExport& file);
void readDeviceWork(NsightExport& file);
void readGpuMetrics(NsightExport& file);

}  // namespace tracelane
