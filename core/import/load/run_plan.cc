#include "core/import/load/run_plan.h"

#include <algorithm>

#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/load/profile_paths.h"
#include "core/store/trace.h"

namespace tracelane {
namespace {

constexpr size_t kMostListedNames = 12;

std::string listOf(const std::vector<std::string>& names) {
  std::string list;
  for (size_t i = 0; i < std::min(names.size(), kMostListedNames); ++i) {
    list += (i > 0 ? ", " : "") + excerpt(names[i]);
  }
  if (names.size() <= kMostListedNames) return list;
  return list + " and " + std::to_string(names.size() - kMostListedNames) + " more";
}

Error nothingToRead(const std::vector<Candidate>& candidates) {
  std::vector<std::string> names;
  for (const Candidate& file : candidates) {
    const bool isLocked = file.head.content == Content::kLockedEntry;
    if (file.refusal && (!file.found || isLocked || candidates.size() == 1)) {
      Error error = *file.refusal;
      error.file = file.path;
      return error;
    }
    if (!fileNameOf(file.path).empty()) names.push_back(file.path);
  }
  return {"no-profile",
          "There is no profile here" +
              (names.empty() ? ": it is empty" : ", only " + listOf(names)) +
              ". Look for a .xplane.pb under plugins/profile in the logdir, or for the .json "
              "that torch.profiler exported."};
}

void noteCopies(const std::vector<CopiedFile>& copies, Notes& notes) {
  for (const auto& [file, original] : copies) {
    notes.add(note::kFileSkipped, {},
              file.path + " is a copy of " + std::string(original) + " beside it");
  }
}

}  // namespace

size_t findRunNamed(const std::vector<FoundRun>& runs, const std::string& name) {
  const auto isExact = [&](const std::string& each) { return each == name; };
  const auto isTail = [&](const std::string& each) { return each.ends_with("/" + name); };
  const auto firstWhere = [&](auto matches) {
    auto found = std::find_if(runs.begin(), runs.end(),
                              [&](const FoundRun& run) { return matches(run.name); });
    if (found != runs.end()) return found;
    return std::find_if(runs.begin(), runs.end(), [&](const FoundRun& run) {
      return std::any_of(run.aliases.begin(), run.aliases.end(), matches);
    });
  };
  for (const auto found : {firstWhere(isExact), firstWhere(isTail)}) {
    if (found != runs.end()) return static_cast<size_t>(found - runs.begin());
  }
  std::vector<std::string> names;
  for (const FoundRun& run : runs) names.push_back(run.name);
  throw invalidArgument("There is no run \"" + excerpt(name) + "\". The runs are " + listOf(names) +
                        ".");
}

std::vector<Candidate> filesToRead(const std::vector<Candidate>& candidates, const FoundRun* run,
                                   Notes& notes) {
  std::vector<Candidate> files;
  if (run != nullptr) {
    files = run->files;
    noteCopies(run->copies, notes);
  }
  // A wildcard on the command line names a folder's scripts along with its profiles.
  const bool anyIsConvincing = std::any_of(candidates.begin(), candidates.end(),
                                           [](const auto& file) { return file.head.isConvincing; });
  for (const Candidate& file : candidates) {
    if (file.found) continue;
    if (!file.isProfile) {
      notes.add(note::kFileSkipped, {}, file.path + " holds summaries, not a trace");
    } else if (!anyIsConvincing || !file.head.isUnrelated || isNamedLikeProfile(file.path)) {
      files.push_back(file);
    }
  }
  if (files.empty()) throw nothingToRead(candidates);
  noteCopies(takeCopies(files), notes);
  return files;
}

void keepFilesOfHosts(std::vector<Candidate>& files, const std::vector<std::string>& hosts) {
  // Its rank may follow its events, or it may hold several.
  const auto mayHoldAny = [isAlone = files.size() == 1](const Candidate& file) {
    return isAlone || file.isMerged() || (file.head.is(format::kJson) && !file.rank);
  };
  bool allAreKnown = true;
  for (const std::string& name : hosts) {
    const auto answers = [&](const Candidate& file) { return file.answersTo(name); };
    if (std::any_of(files.begin(), files.end(), answers)) continue;
    allAreKnown = false;
    if (std::none_of(files.begin(), files.end(), mayHoldAny)) {
      throw noSuchHost(name, FoundRun{.files = files}.hostNames());
    }
  }
  std::erase_if(files, [&](const Candidate& file) {
    const auto isAnswered = [&](const std::string& name) { return file.answersTo(name); };
    const bool servesAll = file.head.format != nullptr && file.head.format->holdsPrograms();
    return !servesAll && std::none_of(hosts.begin(), hosts.end(), isAnswered) &&
           (allAreKnown || !mayHoldAny(file));
  });
}

Error noSuchHost(const std::string& name, const std::vector<std::string>& hosts) {
  return invalidArgument("There is no host \"" + excerpt(name) + "\". The hosts are " +
                         listOf(hosts) + ".");
}

}  // namespace tracelane
