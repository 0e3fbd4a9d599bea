#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/import/load/host_assembly.h"
#include "core/import/load/host_pass.h"
#include "core/import/load/run_finder.h"

namespace tracelane {

struct ShardPlan;

struct LoadOptions {
  std::vector<SourceFile> files;
  std::optional<std::string> run;
  // All of them if empty.
  std::vector<std::string> hosts;
  // In the times that a whole load of these hosts would have, by their wall clocks.
  std::optional<TimeRange> range;
  RandomFileOpener openRandomFile = copyInMemory;
};

struct Run {
  std::string name;
  std::vector<std::string> hosts;
};

struct LoadedTrace {
  std::unique_ptr<Trace> trace;
  // Newest first.
  std::vector<Run> runs;
  std::string run;
  // The hosts are where they must stay, unless the user moves them.
  bool keepsClocks = false;
};

// Makes a trace of some files. The core opens nothing, so it asks its caller for each in turn:
//
//   while (const auto request = loader.nextFile()) {
//     feed file `request->index` to `request->sink`, while it wants more
//     request->sink->finish();
//   }
//
// It surveys every file's head, then reads the chosen ones. To load a range it reads them twice,
// since the origin is known only after the last event.
class Loader {
 public:
  struct Request {
    size_t index;
    // False where the file may be asked for again.
    bool isLastVisit;
    // The caller may inflate the file itself, as on another thread, and feed that.
    bool takesInflated;
    // `openRandomFile` will be called while it is fed.
    bool needsRandomAccess;
    ByteSink* sink;
  };

  explicit Loader(LoadOptions options);

  std::optional<Request> nextFile();
  // The files that this pass will ask for after the current one.
  [[nodiscard]] const std::deque<size_t>& queued() const { return queue_; }
  // For those of them that another engine can decode.
  std::vector<ShardPlan> shardPlans();
  // In place of the current file's sink, one for its shard.
  ByteSink& expectShard();
  // While a file is being read, for taking in its parts. They throw at any other time.
  HostPass& pass();
  const Format& format() { return *jobsOf(current_).at(0)->file.head.format; }
  Trace& trace() { return *trace_; }
  LoadedTrace finish();

 private:
  enum class Stage : uint8_t { kSurvey, kMeasure, kRead };

  [[nodiscard]] bool loadsRange() const { return options_.range.has_value(); }
  std::vector<HostJob*> jobsOf(size_t source);
  // False once the trace is read.
  bool startNextStage();
  void giveUpRun();
  void planRun();
  void startPass(Stage stage);
  void limitJobsToRange();
  Assembly assemble(const std::vector<std::string>& wantedHosts);
  [[nodiscard]] std::vector<Run> listRuns() const;

  LoadOptions options_;
  Stage stage_ = Stage::kSurvey;
  std::deque<size_t> queue_;
  size_t current_ = 0;
  std::vector<Candidate> candidates_;

  std::vector<FoundRun> runs_;
  size_t runIndex_ = 0;
  // Why this run was chosen.
  Notes runNotes_;
  std::optional<Error> firstFailure_;

  Notes planNotes_;
  std::vector<std::string> plannedHosts_;
  size_t trackCount_ = 0;
  std::vector<HostJob> jobs_;
  std::unique_ptr<Trace> trace_;
  std::unique_ptr<ByteSink> sink_;
  // That sink, where it is one.
  HostPass* pass_ = nullptr;
};

}  // namespace tracelane
