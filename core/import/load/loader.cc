#include "core/import/load/loader.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/base/note_types.h"
#include "core/import/load/finishing.h"
#include "core/import/load/run_plan.h"
#include "core/import/load/shards.h"
#include "core/import/load/survey.h"

namespace tracelane {
namespace {

bool anyNeedsRandomAccess(const std::vector<HostJob*>& jobs) {
  return std::any_of(jobs.begin(), jobs.end(), [](const HostJob* job) {
    return job->file.head.format->importInPlace != nullptr;
  });
}

}  // namespace

Loader::Loader(LoadOptions options) : options_(std::move(options)) {
  for (size_t index = 0; index < options_.files.size(); ++index) queue_.push_back(index);
}

std::optional<Loader::Request> Loader::nextFile() {
  sink_.reset();
  pass_ = nullptr;
  while (queue_.empty()) {
    if (!startNextStage()) return {};
  }
  const size_t index = queue_.front();
  queue_.pop_front();
  current_ = index;
  bool takesInflated = false;
  bool needsRandomAccess = false;
  if (stage_ == Stage::kSurvey) {
    sink_ = surveyOf(options_.files[index], index, candidates_);
  } else {
    std::vector<HostJob*> jobs = jobsOf(index);
    takesInflated = jobs[0]->file.isOnlyGzipped;
    needsRandomAccess = anyNeedsRandomAccess(jobs);
    auto pass = std::make_unique<HostPass>(*trace_, options_.files[index].path, std::move(jobs),
                                           trackCount_, options_.openRandomFile);
    pass_ = pass.get();
    sink_ = std::move(pass);
  }
  return Request{index, stage_ == Stage::kRead, takesInflated, needsRandomAccess, sink_.get()};
}

std::vector<HostJob*> Loader::jobsOf(size_t source) {
  std::vector<HostJob*> jobs;
  for (HostJob& job : jobs_) {
    if (job.file.source == source && !job.failure) jobs.push_back(&job);
  }
  return jobs;
}

std::vector<ShardPlan> Loader::shardPlans() {
  std::vector<ShardPlan> plans;
  if (stage_ != Stage::kRead || loadsRange()) return plans;
  for (const size_t source : queue_) {
    const std::vector<HostJob*> jobs = jobsOf(source);
    if (anyNeedsRandomAccess(jobs)) continue;
    ShardPlan& plan = plans.emplace_back(
        ShardPlan{source, options_.files[source].path, jobs[0]->file.isOnlyGzipped});
    for (const HostJob* job : jobs)
      plan.jobs.push_back({job->file.ordinal, job->file.path, job->file.hostName});
  }
  return plans;
}

ByteSink& Loader::expectShard() {
  if (stage_ != Stage::kRead || !sink_) throw invalidArgument("No file is being read.");
  pass_ = nullptr;
  return *(sink_ = shardReader(*trace_, jobsOf(current_), trackCount_));
}

HostPass& Loader::pass() {
  if (pass_ == nullptr) throw invalidArgument("No file is being read.");
  return *pass_;
}

bool Loader::startNextStage() {
  const auto hasFailed = [](const HostJob& job) { return job.failure.has_value(); };
  if (stage_ == Stage::kSurvey) {
    runs_ = findRuns(candidates_);
    if (options_.run && !runs_.empty()) runIndex_ = findRunNamed(runs_, *options_.run);
    if (!options_.run && runs_.size() > 1) {
      runNotes_.add(note::kRunChosen, {},
                    "\"" + runs_[0].name + "\", of " + std::to_string(runs_.size()));
    }
    planRun();
  } else if (std::all_of(jobs_.begin(), jobs_.end(), hasFailed)) {
    giveUpRun();
    planRun();
  } else if (stage_ == Stage::kMeasure) {
    limitJobsToRange();
  } else {
    return false;
  }
  return true;
}

// The newest run may still be being written. The user then gets the one before it.
void Loader::giveUpRun() {
  Error failure = *jobs_[0].failure;
  failure.file = jobs_[0].file.path;
  if (!firstFailure_) {
    firstFailure_ = failure;
    runNotes_ = {};
  }
  if (options_.run || ++runIndex_ >= runs_.size()) throw *firstFailure_;
  runNotes_.add(note::kRunUnreadable, {}, failure.file + ": " + failure.message);
}

void Loader::planRun() {
  planNotes_ = runNotes_;
  std::vector<Candidate> files =
      filesToRead(candidates_, runs_.empty() ? nullptr : &runs_[runIndex_], planNotes_);
  plannedHosts_ = FoundRun{.files = files}.hostNames();
  if (!options_.hosts.empty()) keepFilesOfHosts(files, options_.hosts);
  jobs_.clear();
  for (Candidate& file : files) {
    HostJob& job = jobs_.emplace_back(HostJob{std::move(file)});
    job.failure = job.file.refusal;
    if (options_.range) job.keep.emplace();
  }
  startPass(options_.range ? Stage::kMeasure : Stage::kRead);
}

void Loader::startPass(Stage stage) {
  stage_ = stage;
  trace_ = std::make_unique<Trace>();
  trace_->notes = planNotes_;
  trackCount_ = 0;
  std::set<size_t> queued;
  for (HostJob& job : jobs_) {
    job.imported.reset();
    job.clockShifts.clear();
    if (!job.failure && queued.insert(job.file.source).second) queue_.push_back(job.file.source);
  }
}

void Loader::limitJobsToRange() {
  // No track was kept, so the hosts inside a file are not known yet.
  Assembly assembly = assemble({});
  for (HostJob& job : jobs_) {
    for (const Picos clockShift : job.clockShifts) {
      const Picos shift = clockShift + assembly.offsetOfFile[&job.file];
      job.keep->push_back({options_.range->start - shift, options_.range->end - shift});
    }
  }
  startPass(Stage::kRead);
}

Assembly Loader::assemble(const std::vector<std::string>& wantedHosts) {
  std::vector<ReadFile> files;
  for (HostJob& job : jobs_) {
    if (job.failure) {
      trace_->notes.add(note::kHostUnreadable, {}, job.file.path + ": " + job.failure->message);
    } else if (job.imported) {
      files.push_back({&job.file, std::move(*job.imported)});
    }
  }
  if (files.empty()) throw invalidArgument("Files remain to be read.");
  return assembleHosts(*trace_, std::move(files), wantedHosts, loadsRange());
}

std::vector<Run> Loader::listRuns() const {
  std::vector<Run> runs;
  for (const FoundRun& run : runs_) runs.push_back({run.name, run.hostNames()});
  if (runs.empty()) runs.push_back({"", plannedHosts_});
  // Where all of a run was read, its hosts are known better than its files' heads said.
  const auto isLeftOut = [&](const HostJob& job) {
    return job.failure || (!runs_.empty() && !job.file.found);
  };
  if (options_.hosts.empty() && std::none_of(jobs_.begin(), jobs_.end(), isLeftOut)) {
    runs[runIndex_].hosts.clear();
    for (const Host& host : trace_->hosts) runs[runIndex_].hosts.push_back(host.name);
  }
  return runs;
}

LoadedTrace Loader::finish() {
  if (stage_ != Stage::kRead || !queue_.empty()) throw invalidArgument("Files remain to be read.");
  sink_.reset();
  pass_ = nullptr;
  const Assembly assembly = assemble(options_.hosts);
  if (options_.range) {
    trace_->notes.add(note::kPartialLoad, {}, std::to_string(trace_->idCount()) + " events");
  } else {
    noteSuspiciousContent(*trace_);
  }
  std::vector<Run> runs = listRuns();
  std::string run = runs[runIndex_].name;
  // A range was cut by the wall clocks, and other clocks would move the hosts out of it.
  return {std::move(trace_), std::move(runs), std::move(run), assembly.isAligned || loadsRange()};
}

}  // namespace tracelane
