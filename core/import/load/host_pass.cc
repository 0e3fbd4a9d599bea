#include "core/import/load/host_pass.h"

#include <algorithm>
#include <utility>

#include "core/import/importers.h"

namespace tracelane {

// Stands between the unpacker and an importer, and keeps the importer's failure to its own host.
class HostPass::Import final : public ByteSink {
 public:
  Import(HostPass& pass, HostJob& job, const Format& format, const UnpackedFile& file)
      : pass_(&pass), job_(&job), draft_(*pass.trace_, job.keep) {
    draft_.host.name = job.file.hostName;
    draft_.host.file = job.file.path;
    draft_.host.format = format.name;
    draft_.host.hasTimeline = format.holdsTimeline();
    draft_.earlierTrackCount = *pass.trackCount_;
    draft_.expansionBudget = file.budget;
    importer_ = format.startImport(draft_, pass.openRandomFile_, file.isBare);
    if (!file.isBare || job.keep) draft_.splitImporter = nullptr;
  }

  char* reserve(size_t sizeBytes) override { return importer_->reserve(sizeBytes); }

  void commit(size_t sizeBytes) override {
    guarded([&] { importer_->commit(sizeBytes); });
  }

  void finish() override {
    guarded([&] {
      importer_->finish();
      job_->imported = draft_.finish();
      *pass_->trackCount_ += job_->imported->tracks.size();
      for (const Clock& clock : draft_.clocks()) job_->clockShifts.push_back(clock.shift);
    });
    --pass_->openJobs_;
    pass_->current_ = nullptr;
  }

  [[nodiscard]] bool wantsMore() const override { return !job_->failure && importer_->wantsMore(); }

  void fail(const Error& error) {
    job_->failure = error;
    draft_.abandon();
  }

  [[nodiscard]] SplitImporter* splitImporter() const {
    return wantsMore() ? draft_.splitImporter : nullptr;
  }

  template <class Work>
  void guarded(Work work) {
    if (job_->failure) return;
    try {
      work();
    } catch (const Error& error) {
      fail(error);
    }
  }

 private:
  HostPass* pass_;
  HostJob* job_;
  HostDraft draft_;
  std::unique_ptr<ByteSink> importer_;
};

HostPass::HostPass(Trace& trace, std::string sourcePath, std::vector<HostJob*> jobs,
                   size_t& trackCount, RandomFileOpener openRandomFile)
    : trace_(&trace),
      trackCount_(&trackCount),
      openRandomFile_(openRandomFile),
      sourcePath_(std::move(sourcePath)),
      jobs_(std::move(jobs)),
      openJobs_(jobs_.size()),
      unpacker_([this](const UnpackedFile& file) { return open(file); }, containerNotes_) {
  std::sort(jobs_.begin(), jobs_.end(),
            [](const HostJob* a, const HostJob* b) { return a->file.ordinal > b->file.ordinal; });
}

HostPass::~HostPass() = default;

std::unique_ptr<ByteSink> HostPass::open(const UnpackedFile& file) {
  const size_t ordinal = ordinal_++;
  const Format* format = recogniseFormat(file.content, file.head);
  if (jobs_.empty() || jobs_.back()->file.ordinal != ordinal || format == nullptr) return nullptr;
  auto import = std::make_unique<Import>(*this, *jobs_.back(), *format, file);
  jobs_.pop_back();
  current_ = import.get();
  return import;
}

SplitImporter* HostPass::splitImporter() const {
  return current_ != nullptr ? current_->splitImporter() : nullptr;
}

void HostPass::guard(const std::function<void()>& work) { current_->guarded(work); }

void HostPass::commit(size_t sizeBytes) {
  try {
    if (wantsMore()) unpacker_.commit(sizeBytes);
  } catch (const Error& error) {
    failOpenJobs(error);
  }
}

void HostPass::finish() {
  try {
    if (!broken_ && openJobs_ > 0) unpacker_.finish();
    failOpenJobs({"read-failed", "The file changed while it was being read. Open it again."});
  } catch (const Error& error) {
    failOpenJobs(error);
  }
  trace_->notes.absorb(containerNotes_, sourcePath_);
}

void HostPass::failOpenJobs(const Error& error) {
  broken_ = true;
  if (current_ != nullptr) std::exchange(current_, nullptr)->fail(error);
  for (HostJob* job : std::exchange(jobs_, {})) job->failure = error;
}

}  // namespace tracelane
