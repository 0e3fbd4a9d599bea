#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/notes.h"
#include "core/input/unpacker.h"

namespace tracelane {

struct SourceFile {
  // With "/" between folders. It may be empty.
  std::string path;
  int64_t modifiedMs = 0;
  // Met inside a folder, rather than named by the user.
  bool found = false;
};

// A file that is no container, as its head showed it.
struct Candidate {
  size_t source = 0;
  // Counts the candidates of its source.
  size_t ordinal = 0;
  std::string path;
  int64_t modifiedMs = 0;
  bool found = false;
  Content content = Content::kUnknown;
  bool isOnlyGzipped = false;
  // Why it cannot be read.
  std::optional<Error> refusal;
  // Whether it is, or was meant to be, a profile. Folders hold much else.
  bool isProfile = false;
  std::string hostName;
};

Candidate describeCandidate(const SourceFile& source, const UnpackedFile& file);

struct Run {
  std::string name;
  std::vector<std::string> hosts;
};

struct RunPlan {
  // Newest first.
  std::vector<Run> runs;
  std::string chosenRun;
  // One for each host.
  std::vector<Candidate> files;
};

// Groups candidates into runs by folder, and picks the files to read. Files that the user named
// always belong to the chosen run. Throws where there is nothing to read.
RunPlan planRun(const std::vector<Candidate>& candidates,
                const std::optional<std::string>& wantedRun,
                const std::vector<std::string>& wantedHosts, Notes& notes);

}  // namespace tracelane
