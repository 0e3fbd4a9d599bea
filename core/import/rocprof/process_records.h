#pragma once

#include <array>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "core/import/gpu_words.h"
#include "core/import/rocprof/json_walker.h"
#include "core/import/timeline_builder.h"

namespace tracelane {

// What rocprofv3 recorded of one process. Records name things by number, and the names may come
// after them, so they wait here in a small form until the process's object ends.
class ProcessRecords {
 public:
  void readMetadata(JsonText metadata) {
    pid_ = static_cast<uint64_t>(metadata["pid"].integerOr0());
  }
  void readAgent(JsonText agent);
  void readKernelSymbol(JsonText symbol);
  // The next kind of record, with the names of its operations.
  void readKind(JsonText kind);
  void readMarkerText(JsonText entry);
  // False for a list that is not read, or a record without times.
  bool readRecord(std::string_view list, JsonText record);

  void addTo(TimelineBuilder& timeline, HostDraft& draft);

 private:
  enum class List : uint8_t { kKernel, kCopy, kRuntimeCall, kDriverCall, kMarker, kCollectiveCall };

  struct Record {
    int64_t startNs = 0;
    int64_t endNs = 0;
    int64_t correlation = 0;
    // Of a kernel's shared memory, or of a copy.
    int64_t bytes = 0;
    uint32_t thread = 0;
    uint32_t stream = 0;
    uint32_t queue = 0;
    // A kernel's id, or a call's place among its kind's.
    uint32_t operation = 0;
    // For a copy, its source and its target.
    std::array<uint32_t, 2> agents{};
    // In threads.
    std::array<uint32_t, 3> grid{};
    std::array<uint16_t, 3> block{};
    uint8_t kind = 0;
    List list = List::kKernel;
  };

  struct Symbol {
    std::string name;
    int64_t registers = 0;
    StringId interned = kNoString;
  };

  class Writer;

  static void readField(std::string_view key, JsonText value, Record& record);

  uint64_t pid_ = 0;
  std::deque<Record> records_;
  // The GPUs, by their handles.
  std::map<uint32_t, DeviceEntry> gpus_;
  std::map<uint32_t, Symbol> symbols_;
  std::vector<std::vector<std::string>> operations_;
  std::map<int64_t, std::string> markerTexts_;
};

}  // namespace tracelane
