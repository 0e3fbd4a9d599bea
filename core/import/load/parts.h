#pragma once

// A part of a file as a shard. See core/import/file_part.h.

#include "core/import/file_part.h"
#include "core/import/formats.h"
#include "core/import/image/store_image.h"
#include "core/import/load/host_pass.h"

namespace tracelane {

class PartMaker {
 public:
  PartMaker(const Format& format, const PartPlan& plan);

  // For the part's bytes, while it wants more. It is not to be finished.
  ByteSink& sink() { return *importer_; }
  // Where it throws, the load reads those bytes itself.
  ImageWriter writer();

 private:
  Trace trace_;
  HostDraft draft_{trace_, {}};
  std::unique_ptr<ByteSink> importer_;
  FilePart part_;
};

std::vector<PartPlan> planParts(HostPass& pass, RandomFile& file,
                                std::span<const uint64_t> nearBytes);

// Takes a part's shard into the file that `pass` is reading, and then sets `endByte` to where that
// reading goes on. Null unless it stands at `startByte`.
std::unique_ptr<ByteSink> partReader(Trace& trace, HostPass& pass, uint64_t startByte,
                                     uint64_t& endByte);

}  // namespace tracelane
