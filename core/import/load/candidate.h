#pragma once

#include <optional>
#include <string>

#include "core/base/error.h"
#include "core/dialects/rank_names.h"
#include "core/dialects/trace_head.h"
#include "core/import/formats.h"
#include "core/input/unpacker.h"

namespace tracelane {

struct SourceFile {
  // With "/" between folders. It may be empty.
  std::string path;
  int64_t modifiedMs = 0;
  // Met inside a folder, rather than named by the user.
  bool found = false;
};

// All that a file's first bytes say.
struct FileHead {
  [[nodiscard]] bool is(std::string_view name) const {
    return format != nullptr && format->name == name;
  }
  // It is about memory or programs alone.
  [[nodiscard]] bool isSideFile() const { return format != nullptr && !format->holdsTimeline(); }

  Content content = Content::kUnknown;
  // Null where it cannot be read.
  const Format* format = nullptr;
  // More than its format says that it is a profile.
  bool isConvincing = false;
  // It is surely something else, such as a script or a small file of settings.
  bool isUnrelated = false;
  TraceHead trace;
};

FileHead readFileHead(Content content, std::string_view bytes);

// A file that is no container, as its name and its head showed it.
struct Candidate : SourceFile {
  Candidate(SourceFile file, const FileHead& fileHead);

  [[nodiscard]] bool isMerged() const { return head.trace.isMerged || label.isMerged; }
  // Whether a user who asks for this host means this file.
  [[nodiscard]] bool answersTo(std::string_view name) const;

  size_t source = 0;
  // Counts the candidates of its source.
  size_t ordinal = 0;
  bool isOnlyGzipped = false;
  // Why it cannot be read.
  std::optional<Error> refusal;

  FileHead head;
  FileLabel label;
  // Whether it is, or was meant to be, a profile. Folders hold much else.
  bool isProfile = false;
  // What its head or its folder says. The rest of the file may say better.
  std::optional<uint32_t> rank;
  std::string hostName;
};

Candidate describeCandidate(const SourceFile& source, const UnpackedFile& file);

std::string rankName(uint32_t rank);

}  // namespace tracelane
