#include "core/import/load/job_groups.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "core/import/load/process_groups.h"

namespace tracelane {
namespace {

// How far apart the processes of one job may start to record.
constexpr double kTogetherMs = 10e3;
// The same, for two that look like one process run twice.
constexpr double kRivalsTogetherMs = 2e3;
// The same, for those whose ranks complement one another, whatever their clocks say.
constexpr double kRanksTogetherMs = 3600e3;
// Jobs that record at the same time into one folder are few.
constexpr size_t kMostOpenJobs = 8;

// A start that counts from an unknown base compares only with its like.
std::vector<RecordedFile> onOneClock(const std::vector<Candidate>& files) {
  const bool anyIsUnixTime = std::any_of(files.begin(), files.end(), [](const Candidate& file) {
    return file.head.trace.startIsUnixTime;
  });
  const bool anyHasStart = std::any_of(files.begin(), files.end(), [](const Candidate& file) {
    return file.head.trace.startMs.has_value();
  });
  std::vector<RecordedFile> recorded;
  for (const Candidate& file : files) {
    const TraceHead& head = file.head.trace;
    const bool usesName = (anyIsUnixTime || !anyHasStart) && !head.startIsUnixTime;
    recorded.push_back({&file, head.rank, usesName ? file.label.writtenMs : head.startMs});
  }
  return recorded;
}

Job jobOfOneProcess(std::span<const RecordedFile> recorded, const std::vector<size_t>& group) {
  const RecordedFile& first = recorded[group.front()];
  Job job{.processCount = 1,
          .worldSize = first.file->head.trace.worldSize,
          .startMs = first.startMs,
          .lastStartMs = recorded[group.back()].startMs};
  if (first.rank) job.ranks.insert(*first.rank);
  for (const size_t index : group) {
    Candidate& file = job.files.emplace_back(*recorded[index].file);
    if (group.size() > 1 && !first.rank) file.hostName = first.file->label.worker;
  }
  return job;
}

// What cannot found a job, but belongs to one.
bool isAttachment(const Job& process) {
  const Candidate& file = process.files[0];
  return !file.head.isConvincing || file.head.isSideFile() || file.label.isFrontEnd ||
         file.isMerged();
}

// A job that is still taking in processes, in the order of their starts.
class OpenJob {
 public:
  [[nodiscard]] bool admits(const Job& process) const {
    if (job.worldSize && process.worldSize && job.worldSize != process.worldSize) return false;
    const double startMs = *process.startMs;
    if (isRival(process)) return startMs - lastJoinedMs_ <= kRivalsTogetherMs;
    const bool comesAfterItsEnd = job.ranks.empty() && process.ranks.empty() &&
                                  process.files[0].head.trace.startIsUnixTime &&
                                  startMs - lastWrittenMs_ > kRivalsTogetherMs;
    return !comesAfterItsEnd && startMs - *job.lastStartMs <= kTogetherMs;
  }

  void add(Job process) {
    lastJoinedMs_ = *process.startMs;
    for (const Candidate& file : process.files) {
      lastWrittenMs_ = std::max(lastWrittenMs_, file.label.writtenMs.value_or(INFINITY));
      if (file.head.trace.pid) pids_.insert(*file.head.trace.pid);
      workers_.insert(file.label.worker);
    }
    job.absorb(std::move(process));
  }

  Job job;

 private:
  [[nodiscard]] bool isRival(const Job& process) const {
    if (!process.ranks.empty()) return job.ranks.contains(*process.ranks.begin());
    const Candidate& file = process.files[0];
    const std::optional<double> pid = file.head.trace.pid;
    return workers_.contains(file.label.worker) || (pid && pids_.contains(*pid));
  }

  double lastJoinedMs_ = 0;
  double lastWrittenMs_ = 0;
  std::set<double> pids_;
  std::set<std::string> workers_;
};

std::vector<Job> groupByTime(std::vector<Job> processes) {
  std::stable_sort(processes.begin(), processes.end(),
                   [](const Job& a, const Job& b) { return a.startMs < b.startMs; });
  std::vector<OpenJob> open;
  for (Job& process : processes) {
    const auto oldest =
        open.rbegin() + static_cast<ptrdiff_t>(std::min(open.size(), kMostOpenJobs));
    const auto found = std::find_if(open.rbegin(), oldest,
                                    [&](const OpenJob& job) { return job.admits(process); });
    OpenJob& chosen = found != oldest ? *found : open.emplace_back();
    chosen.add(std::move(process));
  }

  std::vector<Job> jobs;
  for (OpenJob& each : open) {
    const bool isLateClock = !jobs.empty() && jobs.back().hasOtherRanksThan(each.job) &&
                             *each.job.startMs - *jobs.back().startMs <= kRanksTogetherMs;
    if (!isLateClock) jobs.emplace_back();
    jobs.back().absorb(std::move(each.job));
  }
  return jobs;
}

// The job with the same name for its recording, else the nearest in time, else the newest.
Job& ownerOf(const Job& attachment, std::vector<Job>& jobs) {
  const std::string& id = attachment.files[0].label.recordingId;
  for (Job& job : jobs) {
    if (!id.empty() && job.files[0].label.recordingId == id) return job;
  }
  if (!attachment.startMs) return jobs.back();
  const auto distanceMs = [&](const Job& job) {
    if (!job.startMs) return double{INFINITY};
    return std::max(
        {0.0, *job.startMs - *attachment.startMs, *attachment.startMs - *job.lastStartMs});
  };
  return *std::min_element(jobs.begin(), jobs.end(), [&](const Job& a, const Job& b) {
    return distanceMs(a) < distanceMs(b);
  });
}

}  // namespace

bool Job::hasOtherRanksThan(const Job& other) const {
  if (ranks.empty() || other.ranks.empty() || worldSize != other.worldSize) return false;
  return std::none_of(other.ranks.begin(), other.ranks.end(),
                      [&](uint32_t rank) { return ranks.contains(rank); });
}

void Job::absorb(Job other) {
  std::move(other.files.begin(), other.files.end(), std::back_inserter(files));
  processCount += other.processCount;
  ranks.merge(other.ranks);
  if (!worldSize) worldSize = other.worldSize;
  if (!other.startMs) return;
  startMs = std::min(startMs.value_or(INFINITY), *other.startMs);
  lastStartMs = std::max(lastStartMs, other.lastStartMs);
}

std::vector<Job> splitIntoJobs(const std::vector<Candidate>& files) {
  const std::vector<RecordedFile> recorded = onOneClock(files);
  std::vector<Job> timed;
  std::vector<Job> attachments;
  Job untimed;
  for (const std::vector<size_t>& group : groupByProcess(recorded)) {
    Job process = jobOfOneProcess(recorded, group);
    if (isAttachment(process)) {
      attachments.push_back(std::move(process));
    } else if (process.startMs) {
      timed.push_back(std::move(process));
    } else {
      untimed.absorb(std::move(process));
    }
  }

  std::vector<Job> jobs = groupByTime(std::move(timed));
  if (jobs.size() == 1) {
    jobs[0].absorb(std::move(untimed));
  } else if (!untimed.files.empty()) {
    jobs.insert(jobs.begin(), std::move(untimed));
  }
  if (jobs.empty()) {
    // With nothing to attach them to, merged files are jobs like any other.
    const auto isTimed = [](const Job& each) {
      return each.startMs && !each.files[0].head.isSideFile();
    };
    if (std::all_of(attachments.begin(), attachments.end(), isTimed)) {
      return groupByTime(std::move(attachments));
    }
    jobs.push_back(std::move(attachments.back()));
    attachments.pop_back();
  }
  for (Job& attachment : attachments) {
    Job& owner = ownerOf(attachment, jobs);
    // It says nothing of when the job ran.
    attachment.startMs.reset();
    owner.absorb(std::move(attachment));
  }
  return jobs;
}

}  // namespace tracelane
