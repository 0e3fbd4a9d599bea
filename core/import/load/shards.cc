#include "core/import/load/shards.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "core/base/limits.h"

namespace tracelane {
namespace {

class ShardReader final : public ImageReader {
 public:
  ShardReader(Trace& trace, std::vector<HostJob*> jobs, size_t& trackCount)
      : ImageReader(trace), trace_(&trace), jobs_(std::move(jobs)), trackCount_(&trackCount) {}

 private:
  void describe(Archive& archive) override {
    archive(trace_->notes);
    for (HostJob* job : jobs_) {
      size_t trackCount = 0;
      archive(job->imported.emplace(), job->clockShifts, trackCount);
      job->imported->tracks.resize(trackCount);
    }
  }

  void takeTracks(std::vector<Track> tracks) override {
    auto next = tracks.begin();
    for (HostJob* job : jobs_) {
      for (Track& track : job->imported->tracks) track = std::move(*next++);
      if (*trackCount_ + job->imported->tracks.size() <= kMaxTracks) {
        *trackCount_ += job->imported->tracks.size();
      } else {
        job->failure = limitExceeded("track count", kMaxTracks, "tracks");
      }
    }
  }

  Trace* trace_;
  std::vector<HostJob*> jobs_;
  size_t* trackCount_;
};

}  // namespace

ShardMaker::ShardMaker(const ShardPlan& plan) {
  for (const ShardPlan::Job& job : plan.jobs) {
    Candidate& file = jobs_.emplace_back(HostJob{Candidate({job.path}, {})}).file;
    file.ordinal = job.ordinal;
    file.hostName = job.hostName;
  }
  std::vector<HostJob*> jobs;
  for (HostJob& job : jobs_) jobs.push_back(&job);
  pass_.emplace(trace_, plan.sourcePath, std::move(jobs), trackCount_, copyInMemory);
}

ImageWriter ShardMaker::writer() {
  std::vector<const Track*> tracks;
  for (const HostJob& job : jobs_) {
    if (job.failure) throw Error(*job.failure);
    if (!job.imported) throw invalidArgument("The file has not ended.");
    for (const Track& track : job.imported->tracks) tracks.push_back(&track);
  }
  const auto describe = [&](Archive& archive) {
    archive(trace_.notes);
    for (HostJob& job : jobs_) {
      size_t trackCount = job.imported->tracks.size();
      archive(*job.imported, job.clockShifts, trackCount);
    }
  };
  return {trace_, std::move(tracks), describe};
}

std::unique_ptr<ByteSink> shardReader(Trace& trace, std::vector<HostJob*> jobs,
                                      size_t& trackCount) {
  return std::make_unique<ShardReader>(trace, std::move(jobs), trackCount);
}

}  // namespace tracelane
