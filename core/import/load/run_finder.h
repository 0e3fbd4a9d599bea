#pragma once

// Finds the runs among the files of a logdir or an archive. A run is what one job recorded.

#include <string>
#include <vector>

#include "core/import/load/candidate.h"

namespace tracelane {

struct CopiedFile {
  Candidate file;
  // What it is a copy of.
  std::string_view original;
};

struct FoundRun {
  // Each name once, in order.
  [[nodiscard]] std::vector<std::string> hostNames() const;
  [[nodiscard]] bool hasOnlySideFiles() const;

  std::string name;
  // Other names that it answers to: those of the folders that it lies in.
  std::vector<std::string> aliases;
  // Where it lies, or what its ranks' folders share. With its trailing slash, or empty.
  std::string folder;
  double timeMs = 0;
  // By rank, then by name.
  std::vector<Candidate> files;
  // Files whose events are in `files` too.
  std::vector<CopiedFile> copies;
};

// Newest first, with those that have no timeline last. Only the candidates that were found in
// folders count. Each of `otherFolders` that holds none of them is a run without files.
std::vector<FoundRun> findRuns(const std::vector<Candidate>& candidates,
                               const std::vector<std::string>& otherFolders = {});

// Takes the files that repeat others out of `files`.
std::vector<CopiedFile> takeCopies(std::vector<Candidate>& files);

}  // namespace tracelane
