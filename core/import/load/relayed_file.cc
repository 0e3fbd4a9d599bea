#include "core/import/load/relayed_file.h"

namespace tracelane {
namespace {

class RelayedFileReader final : public ByteSink {
 public:
  RelayedFileReader(Trace& trace, HostJob& job, size_t& trackCount)
      : job_(&job),
        trackCount_(&trackCount),
        draft_(trace, {}),
        importer_(relayedJsonImporter(draft_)) {
    draft_.host.name = job.file.hostName;
    draft_.host.file = job.file.path;
    draft_.earlierTrackCount = trackCount;
  }

  char* reserve(size_t sizeBytes) override { return importer_->reserve(sizeBytes); }
  void commit(size_t sizeBytes) override { importer_->commit(sizeBytes); }
  void finish() override {
    importer_->finish();
    *trackCount_ += job_->imported.emplace(draft_.finish()).tracks.size();
  }
  [[nodiscard]] bool wantsMore() const override { return true; }

 private:
  HostJob* job_;
  size_t* trackCount_;
  HostDraft draft_;
  std::unique_ptr<ByteSink> importer_;
};

}  // namespace

FileRelay::FileRelay()
    : unpacker_(
          [this](const UnpackedFile& file) {
            if (file.content != Content::kJson || !file.entryName.empty())
              throw invalidArgument("It is no JSON file.");
            return jsonParser(draft_, relay_);
          },
          containerNotes_) {}

std::string_view FileRelay::take() {
  if (!containerNotes_.all().empty()) throw invalidArgument("The file's wrapping is damaged.");
  return relay_.take();
}

std::unique_ptr<ByteSink> relayedFileReader(Trace& trace, HostJob& job, size_t& trackCount) {
  return std::make_unique<RelayedFileReader>(trace, job, trackCount);
}

}  // namespace tracelane
