#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/import/host_draft.h"
#include "core/import/load/candidate.h"

namespace tracelane {

// One file on its way through a load.
struct HostJob {
  Candidate file;
  // See HostDraft.
  std::optional<std::vector<TimeRange>> keep;

  // What the last pass found.
  std::optional<Error> failure;
  std::optional<ImportedHost> imported;
  std::vector<Picos> clockShifts;
};

// Imports the jobs of one source file. One that fails costs no other.
class HostPass final : public ByteSink {
 public:
  // `trackCount` is of all files so far, for the limit.
  HostPass(Trace& trace, std::string sourcePath, std::vector<HostJob*> jobs, size_t& trackCount,
           RandomFileOpener openRandomFile);
  HostPass(const HostPass&) = delete;
  HostPass& operator=(const HostPass&) = delete;
  HostPass(HostPass&&) = delete;
  HostPass& operator=(HostPass&&) = delete;
  ~HostPass() override;

  char* reserve(size_t sizeBytes) override { return unpacker_.reserve(sizeBytes); }
  void commit(size_t sizeBytes) override;
  void finish() override;
  [[nodiscard]] bool wantsMore() const override {
    return !broken_ && openJobs_ > 0 && unpacker_.wantsMore();
  }

  // Null unless the file is bare, sound so far, and of a format that can be cut.
  [[nodiscard]] SplitImporter* splitImporter() const;
  // For work on that importer. Its failure is the file's.
  void guard(const std::function<void()>& work);

 private:
  class Import;

  std::unique_ptr<ByteSink> open(const UnpackedFile& file);
  void failOpenJobs(const Error& error);

  Trace* trace_;
  size_t* trackCount_;
  RandomFileOpener openRandomFile_;
  std::string sourcePath_;
  std::vector<HostJob*> jobs_;
  size_t openJobs_;
  size_t ordinal_ = 0;
  bool broken_ = false;
  Notes containerNotes_;
  Import* current_ = nullptr;
  Unpacker unpacker_;
};

}  // namespace tracelane
