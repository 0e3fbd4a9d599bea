#pragma once

// Which files of a folder one job wrote. The processes of a job record at the same time, and no two
// of them have one rank.

#include <optional>
#include <set>
#include <vector>

#include "core/import/load/candidate.h"

namespace tracelane {

struct Job {
  // Both state ranks, of one size of job, and none twice.
  [[nodiscard]] bool hasOtherRanksThan(const Job& other) const;
  void absorb(Job other);

  // The files of one process have one `hostName`.
  std::vector<Candidate> files;
  size_t processCount = 0;
  std::set<uint32_t> ranks;
  std::optional<uint32_t> worldSize;
  // When its first recording began, and its last.
  std::optional<double> startMs;
  std::optional<double> lastStartMs;
};

// Oldest first. Where the files give no times, they are one job.
std::vector<Job> splitIntoJobs(const std::vector<Candidate>& files);

}  // namespace tracelane
