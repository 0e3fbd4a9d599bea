#pragma once

// Other engines may decode stretches of one file. Each takes only what is plain, and stops short of
// anything that needs a repair or the rest of the file. The file's own importer takes a part in
// only if it stands exactly at the part's start, and reads all that no part holds.

#include <span>
#include <vector>

#include "core/import/host_draft.h"
#include "core/input/random_file.h"

namespace tracelane {

struct PartPlan {
  uint64_t startByte = 0;
  uint64_t endByte = 0;
  // What the importer has learnt from the file's start that the part needs.
  int64_t context = 0;
};

struct FilePart {
  uint64_t endByte = 0;
  // `host.eventCount`, `processes` and `tracks` are set.
  ImportedHost content;
  std::vector<Clock> clocks;
  // For each track, an index into those, or kNoClock.
  std::vector<uint32_t> clockOfTrack;
  // The format's own.
  std::vector<int64_t> numbers;
  std::string text;

  static constexpr uint32_t kNoClock = UINT32_MAX;
};

// An importer whose format can be cut into parts.
class SplitImporter {
 public:
  SplitImporter() = default;
  SplitImporter(const SplitImporter&) = delete;
  SplitImporter& operator=(const SplitImporter&) = delete;

  // Once the file's first bytes are in: parts that start near these places, which ascend.
  virtual std::vector<PartPlan> planParts(RandomFile& file,
                                          std::span<const uint64_t> nearBytes) = 0;
  virtual bool isAt(uint64_t startByte) = 0;
  // The bytes after the part's end come next.
  virtual void takePart(FilePart part) = 0;

  // In the other engine, before and after the part's bytes. It throws where it has no part to give.
  virtual void beginPart(const PartPlan& plan) = 0;
  virtual FilePart endPart() = 0;

 protected:
  ~SplitImporter() = default;
};

}  // namespace tracelane
