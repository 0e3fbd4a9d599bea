#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/import/host_draft.h"
#include "core/import/load/run_plan.h"

namespace tracelane {

// One host's file on its way through a load.
struct HostJob {
  Candidate file;
  // See HostDraft.
  std::optional<std::vector<TimeRange>> keep;

  // What the last pass found.
  std::optional<Error> failure;
  std::optional<HostId> host;
  std::vector<Picos> clockShifts;
};

// Imports the jobs of one source file into a trace. A host that fails costs no other.
class HostPass final : public ByteSink {
 public:
  HostPass(Trace& trace, std::string sourcePath, std::vector<HostJob*> jobs);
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

 private:
  class Import;

  std::unique_ptr<ByteSink> open(const UnpackedFile& file);
  void failOpenJobs(const Error& error);

  Trace* trace_;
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
