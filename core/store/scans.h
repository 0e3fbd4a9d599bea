#pragma once

#include <vector>

#include "core/base/time_slice.h"
#include "core/store/trace.h"

namespace tracelane {

// Loops over all of a track's events. A Wasm engine swaps in a function's optimised code only
// between calls, so one long call would run to its end as unoptimised code. These make many short
// calls instead, through a pointer that no optimiser sees through.

template <class Work, class... Arguments>
auto callOutOfLine(Work& work, Arguments... arguments) {
  static auto* volatile const kCall =
      +[](Work& called, Arguments... passed) { return called(passed...); };
  return kCall(work, arguments...);
}

// Calls `turn()` until it gives false, and `between()` after each batch of turns.
template <class Turn>
void repeatInBatches(
    Turn turn, void (*between)() = [] {}) {
  constexpr int kTurnsPerBatch = 1024;
  auto batch = [&] {
    for (int i = 0; i < kTurnsPerBatch; ++i) {
      if (!turn()) return false;
    }
    return true;
  };
  while (callOutOfLine(batch)) between();
}

// The same for turns that keep their progress, so that the call may pause between them.
template <class Turn>
void repeatWithPauses(Turn turn) {
  repeatInBatches(turn, pauseIfDue);
}

// Calls `visit(event)`, row by row, for the events whose type passes `wanted(type)`. The others
// cost only a look at their type.
template <class Wanted, class Visit>
void forEachOfTypes(const Trace& trace, const Track& track, Wanted wanted, Visit visit) {
  auto readBlock = [&](const LeafCursor* leaf, EventId firstId) {
    const Block block(**leaf);
    auto payloadOffset = static_cast<uint32_t>(block.payloads() - leaf->pageStart());
    for (uint32_t i = 0, passed = 0; i < block.size(); ++i) {
      const TypeId type = block.type(i);
      if (!wanted(type)) continue;
      for (; passed < i; ++passed) payloadOffset += trace.types.payloadBytes(block.type(passed));
      visit(Event{block.start(i) + track.shift, block.duration(i), type, firstId + i, &leaf->page(),
                  payloadOffset});
    }
  };
  for (size_t row = 0; row < track.rows.size(); ++row) {
    for (LeafCursor leaf(track.rows[row], 0); !leaf->isSentinel(); leaf.advance()) {
      callOutOfLine(readBlock, &leaf, track.firstIdOfRow[row] + leaf->firstIndex);
    }
  }
}

// Calls `visit(event)`, row by row, for the events that last at least `least`. Blocks without one
// are not opened.
template <class Visit>
void forEachLongEvent(const Track& track, Picos least, Visit visit) {
  for (size_t row = 0; row < track.rows.size(); ++row) {
    for (LeafCursor leaf(track.rows[row], 0); !leaf->isSentinel(); leaf.advance()) {
      if (leaf->longestDuration == 0 || leaf->longestDuration < least) continue;
      const Block block(*leaf);
      const EventId firstId = track.firstIdOfRow[row] + leaf->firstIndex;
      for (uint32_t i = 0; i < block.size(); ++i) {
        if (block.duration(i) < least) continue;
        visit(EventRef(
            {block.start(i) + track.shift, block.duration(i), block.type(i), firstId + i}));
      }
    }
  }
}

// Calls `visit(event)` for the first `most` events of a row whose type passes `wanted(type)`.
// Blocks that hold only instants are passed over.
template <class Wanted, class Visit>
void forFirstOfTypes(const Trace& trace, const Track& track, uint32_t row, size_t most,
                     Wanted wanted, Visit visit) {
  for (LeafCursor leaf(track.rows[row], 0); !leaf->isSentinel(); leaf.advance()) {
    if (leaf->longestDuration == 0) continue;
    const Block block(*leaf);
    for (uint32_t i = 0; i < block.size(); ++i) {
      if (!wanted(block.type(i))) continue;
      visit(RowCursor(trace.types, track, row, leaf->firstIndex + i).take());
      if (--most == 0) return;
    }
  }
}

}  // namespace tracelane
