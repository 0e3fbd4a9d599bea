#include "core/import/load/loader.h"

#include <set>
#include <utility>

#include "core/base/note_types.h"
#include "core/import/load/finishing.h"

namespace tracelane {

// Lists the candidates inside one source file.
class Loader::Survey final : public ByteSink {
 public:
  Survey(const SourceFile& source, size_t index, std::vector<Candidate>& candidates)
      : source_(&source),
        index_(index),
        candidates_(&candidates),
        unpacker_([this](const UnpackedFile& file) { return list(file); }, notes_) {}

  char* reserve(size_t sizeBytes) override { return unpacker_.reserve(sizeBytes); }

  void commit(size_t sizeBytes) override {
    guarded([&] { unpacker_.commit(sizeBytes); });
  }

  void finish() override {
    guarded([&] { unpacker_.finish(); });
    // Damage that leaves nothing to recognise is the cause to report.
    const bool onlyScraps =
        count_ == 1 && candidates_->back().refusal && !candidates_->back().found;
    if (failed_ || notes_.all().empty() || (count_ > 0 && !onlyScraps)) return;
    if (onlyScraps) candidates_->pop_back();
    const Note& damage = notes_.all()[0];
    const bool cut = damage.type == &note::kCutOff;
    fail({cut ? "no-events" : "malformed",
          std::string("The file holds no events that can be read. It is ") +
              (cut ? "cut off" : "damaged") + " at byte " +
              std::to_string(damage.offset.value_or(0)) + ": " + damage.detail + ". Copy it again.",
          damage.offset});
  }

  [[nodiscard]] bool wantsMore() const override { return !failed_ && unpacker_.wantsMore(); }

 private:
  std::unique_ptr<ByteSink> list(const UnpackedFile& file) {
    Candidate& candidate = candidates_->emplace_back(describeCandidate(*source_, file));
    candidate.source = index_;
    candidate.ordinal = count_++;
    return nullptr;
  }

  template <class Work>
  void guarded(Work work) {
    try {
      if (!failed_) work();
    } catch (const Error& error) {
      fail(error);
    }
  }

  void fail(const Error& error) {
    failed_ = true;
    std::erase_if(*candidates_, [&](const Candidate& file) { return file.source == index_; });
    list({});
    candidates_->back().refusal = error;
  }

  const SourceFile* source_;
  size_t index_;
  std::vector<Candidate>* candidates_;
  size_t count_ = 0;
  bool failed_ = false;
  Notes notes_;
  Unpacker unpacker_;
};

Loader::Loader(LoadOptions options) : options_(std::move(options)) {
  for (size_t index = 0; index < options_.files.size(); ++index) queue_.push_back(index);
}

std::optional<Loader::Request> Loader::nextFile() {
  sink_.reset();
  if (queue_.empty() && stage_ == Stage::kSurvey) plan();
  if (queue_.empty() && stage_ == Stage::kMeasure) limitJobsToRange();
  if (queue_.empty()) return {};

  const size_t index = queue_.front();
  queue_.pop_front();
  bool takesInflated = false;
  if (stage_ == Stage::kSurvey) {
    sink_ = std::make_unique<Survey>(options_.files[index], index, candidates_);
  } else {
    std::vector<HostJob*> jobs;
    for (HostJob& job : jobs_) {
      if (job.file.source == index && !job.failure) jobs.push_back(&job);
    }
    takesInflated = jobs[0]->file.isOnlyGzipped;
    sink_ = std::make_unique<HostPass>(*trace_, options_.files[index].path, std::move(jobs));
  }
  return Request{index, stage_ == Stage::kRead, takesInflated, sink_.get()};
}

void Loader::plan() {
  plan_ = planRun(std::exchange(candidates_, {}), options_.run, options_.hosts, planNotes_);
  for (const Candidate& file : plan_.files) {
    HostJob& job = jobs_.emplace_back();
    job.file = file;
    job.failure = file.refusal;
    if (options_.range) job.keep.emplace();
  }
  startPass(options_.range ? Stage::kMeasure : Stage::kRead);
}

void Loader::startPass(Stage stage) {
  stage_ = stage;
  trace_ = std::make_unique<Trace>();
  trace_->notes = planNotes_;
  std::set<size_t> queued;
  for (HostJob& job : jobs_) {
    job.host.reset();
    job.clockShifts.clear();
    if (!job.failure && queued.insert(job.file.source).second) queue_.push_back(job.file.source);
  }
}

void Loader::limitJobsToRange() {
  settleHosts();
  for (HostJob& job : jobs_) {
    for (const Picos clockShift : job.clockShifts) {
      const Picos shift = clockShift + trace_->hosts[*job.host].clock.offset;
      job.keep->push_back({options_.range->start - shift, options_.range->end - shift});
    }
  }
  startPass(Stage::kRead);
}

void Loader::settleHosts() {
  for (HostJob& job : jobs_) {
    if (!job.failure) continue;
    job.failure->file = job.file.path;
    if (trace_->hosts.empty()) throw *job.failure;
    trace_->notes.add(note::kHostUnreadable, {}, job.file.path + ": " + job.failure->message);
  }
  giveHostsUniqueNames(*trace_);
  placeHostsByWallClock(*trace_);
}

LoadedTrace Loader::finish() {
  if (stage_ != Stage::kRead || !queue_.empty()) throw invalidArgument("Files remain to be read.");
  sink_.reset();
  settleHosts();
  if (options_.range) {
    trace_->notes.add(note::kPartialLoad, {}, std::to_string(trace_->idCount()) + " events");
  } else {
    noteSuspiciousContent(*trace_);
  }
  return {std::move(trace_), std::move(plan_.runs), std::move(plan_.chosenRun)};
}

}  // namespace tracelane
