#pragma once

#include <array>
#include <map>
#include <vector>

#include "core/base/key_table.h"
#include "core/base/wire.h"
#include "core/import/host_draft.h"
#include "core/import/perfetto/trace_clocks.h"

namespace tracelane {

// The tables of texts that a writer sends once and then names by number.
enum class Interned : uint8_t {
  kCategory,
  kEventName,
  kArgName,
  kArgText,
  kSourceLocation,
  kGpuName,
  kKernelName,
  kKernelArgName,
};

// What one writer's packets have said so far, and later ones rely on.
struct Sequence {
  // Empty for an unknown one.
  [[nodiscard]] StringId text(Interned table, uint64_t id) const {
    const uint32_t found = texts.find(pairKey(static_cast<uint64_t>(table), id));
    return found == KeyTable::kAbsent ? kEmptyString : found;
  }
  void readInterned(std::string_view message, HostDraft& draft, uint64_t offset);
  void readDefaults(std::string_view message);

  // Its state has been cleared, and no packet has been lost since.
  bool isValid = false;
  KeyTable texts;
  SequenceClocks clocks;
  uint64_t clockId = TraceClocks::kBootTime;
  std::optional<uint64_t> track;
  // For the values that ride on an event: whole numbers, and others.
  std::array<std::vector<uint64_t>, 2> counterTracks;
  // Of the incremental counters, by track.
  std::map<uint64_t, double> counterTotals;
  // Old writers count microseconds from their thread's start.
  uint64_t legacyMicros = 0;
};

// Appends a repeated number's values, packed or not.
void appendNumbers(const WireField& field, WireType itemType, std::vector<uint64_t>& numbers);

}  // namespace tracelane
