#include "core/import/load/parts.h"

#include <utility>

namespace tracelane {
namespace {

void transferPart(Archive& archive, FilePart& part) {
  auto& [endByte, content, clocks, clockOfTrack, numbers, text] = part;
  archive(endByte, content, clocks, clockOfTrack, numbers, text);
}

class PartReader final : public ImageReader {
 public:
  PartReader(Trace& trace, HostPass& pass, uint64_t& endByte)
      : ImageReader(trace), pass_(&pass), endByte_(&endByte) {}

 private:
  void describe(Archive& archive) override { transferPart(archive, part_); }

  void takeTracks(std::vector<Track> tracks) override {
    *endByte_ = part_.endByte;
    part_.content.tracks = std::move(tracks);
    pass_->guard([&] { pass_->splitImporter()->takePart(std::move(part_)); });
  }

  HostPass* pass_;
  uint64_t* endByte_;
  FilePart part_;
};

}  // namespace

PartMaker::PartMaker(const Format& format, const PartPlan& plan)
    : importer_(format.startImport(draft_)) {
  if (draft_.splitImporter == nullptr) throw invalidArgument("That format has no parts.");
  draft_.splitImporter->beginPart(plan);
}

ImageWriter PartMaker::writer() {
  part_ = draft_.splitImporter->endPart();
  std::vector<const Track*> tracks;
  for (const Track& track : part_.content.tracks) tracks.push_back(&track);
  return {trace_, std::move(tracks), [&](Archive& archive) { transferPart(archive, part_); }};
}

std::vector<PartPlan> planParts(HostPass& pass, RandomFile& file,
                                std::span<const uint64_t> nearBytes) {
  std::vector<PartPlan> plans;
  if (SplitImporter* importer = pass.splitImporter())
    pass.guard([&] { plans = importer->planParts(file, nearBytes); });
  return plans;
}

std::unique_ptr<ByteSink> partReader(Trace& trace, HostPass& pass, uint64_t startByte,
                                     uint64_t& endByte) {
  bool isThere = false;
  if (SplitImporter* importer = pass.splitImporter())
    pass.guard([&] { isThere = importer->isAt(startByte); });
  return isThere ? std::make_unique<PartReader>(trace, pass, endByte) : nullptr;
}

}  // namespace tracelane
