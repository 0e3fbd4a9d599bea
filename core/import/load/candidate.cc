#include "core/import/load/candidate.h"

#include <algorithm>
#include <utility>

#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/load/profile_paths.h"

namespace tracelane {
namespace {

bool isText(std::string_view bytes) {
  return std::none_of(bytes.begin(), bytes.end(),
                      [](char c) { return static_cast<uint8_t>(c) < 0x20 && !isSpace(c); });
}

bool holdsSummaries(const FileHead& head) {
  return head.format == nullptr &&
         (head.content == Content::kStoredResult || head.content == Content::kEventsFile);
}

}  // namespace

std::string rankName(uint32_t rank) { return "rank " + std::to_string(rank); }

FileHead readFileHead(Content content, std::string_view bytes) {
  FileHead head{content, recogniseFormat(content, bytes)};
  if (head.is(format::kJson)) {
    head.trace = readTraceHead(bytes);
    head.isConvincing = head.trace.looksLikeTrace;
    head.isUnrelated = !head.isConvincing && bytes.size() < kSniffBytes;
  } else if (head.is(format::kXSpace) || head.is(format::kLegacyTrace)) {
    // Text that starts with a quote or a newline can pass for an XSpace without planes.
    head.isUnrelated = isText(bytes);
    head.isConvincing = !head.isUnrelated && contains(bytes, "/");
  } else if (head.format != nullptr) {
    head.isConvincing = head.format->isConvincing == nullptr || head.format->isConvincing(bytes);
  } else {
    head.isUnrelated = content == Content::kUnknown && isText(bytes);
  }
  return head;
}

Candidate::Candidate(SourceFile file, const FileHead& fileHead)
    : SourceFile(std::move(file)), head(fileHead), label(readFileLabel(hostStemOf(path))) {
  isProfile = isNamedLikeProfile(path) || (found ? head.isConvincing : !holdsSummaries(head));
  rank = head.trace.rank;
  hostName = rank ? rankName(*rank) : std::string(hostStemOf(path));
}

bool Candidate::answersTo(std::string_view name) const {
  return name == hostName || name == hostStemOf(path) || name == label.worker || name == path ||
         name == fileNameOf(path) || (rank && name == rankName(*rank));
}

Candidate describeCandidate(const SourceFile& source, const UnpackedFile& file) {
  SourceFile place = source;
  if (!file.entryName.empty()) {
    // Archives that the user named share one root, so that one archive per host makes one run.
    place = {(source.found ? source.path + "/" : "") + file.entryName, file.modifiedMs, true};
  }
  place.path = toValidUtf8(place.path);
  Candidate candidate(std::move(place), readFileHead(file.content, file.head));
  candidate.isOnlyGzipped = file.isOnlyGzipped;
  candidate.refusal = file.refusal;
  if (!candidate.refusal && candidate.head.format == nullptr) {
    candidate.refusal = refusal(file.content, file.head);
  }
  return candidate;
}

}  // namespace tracelane
