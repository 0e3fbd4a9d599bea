#include "core/import/load/run_plan.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/base/note_types.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/load/profile_paths.h"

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

// The digits of `"distributedInfo": {..., "rank": 3`, if the head has them.
std::string_view rankIn(std::string_view head) {
  const size_t key = head.find("\"rank\"", head.find("\"distributedInfo\""));
  if (key == std::string_view::npos) return {};
  const std::string_view value =
      head.substr(std::min(head.size(), head.find_first_not_of(": \t\r\n", key + 6)));
  return value.substr(0, value.find_first_not_of("0123456789"));
}

// PyTorch's header may fill the whole head before the first event.
bool jsonLooksLikeTrace(std::string_view head) {
  return contains(head, "\"ph\"") || contains(head, "\"distributedInfo\"") ||
         contains(head, "\"deviceProperties\"");
}

bool isCompanion(const Candidate& file) {
  return file.content == Content::kStoredResult || file.content == Content::kEventsFile;
}

// JAX and TensorFlow write a lossy JSON copy beside each XSpace.
void dropCopies(std::vector<Candidate>& files, Notes& notes) {
  std::set<std::string> originals;
  const auto key = [](const Candidate& file, std::string_view stem) {
    return std::string(folderOf(file.path)) + std::string(stem);
  };
  for (const Candidate& file : files) {
    if (file.content != Content::kXSpace || file.path.empty()) continue;
    originals.insert(key(file, hostStemOf(file.path)));
    originals.insert(key(file, "perfetto_trace"));
  }
  std::erase_if(files, [&](const Candidate& file) {
    const bool isCopy = (file.content == Content::kJson || file.content == Content::kLegacyTrace) &&
                        !file.path.empty() && originals.contains(key(file, hostStemOf(file.path)));
    if (isCopy) notes.add(note::kFileSkipped, {}, file.path + " is a copy of the XSpace beside it");
    return isCopy;
  });
}

std::vector<std::string> hostNames(const std::vector<Candidate>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const Candidate& file : files) names.push_back(file.hostName);
  return names;
}

void keepHosts(std::vector<Candidate>& files, const std::vector<std::string>& wanted) {
  const auto answersTo = [](const Candidate& file, const std::string& name) {
    return name == file.hostName || name == hostStemOf(file.path) || name == file.path ||
           name == fileNameOf(file.path);
  };
  for (const std::string& name : wanted) {
    if (std::none_of(files.begin(), files.end(),
                     [&](const auto& file) { return answersTo(file, name); })) {
      throw invalidArgument("There is no host \"" + excerpt(name) + "\". The hosts are " +
                            listOf(hostNames(files)) + ".");
    }
  }
  std::erase_if(files, [&](const Candidate& file) {
    return std::none_of(wanted.begin(), wanted.end(),
                        [&](const auto& name) { return answersTo(file, name); });
  });
}

Error nothingToRead(const std::vector<Candidate>& candidates) {
  std::vector<std::string> names;
  for (const Candidate& file : candidates) {
    if (file.refusal && (!file.found || candidates.size() == 1)) {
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

struct Folder {
  std::string name;
  int64_t timeMs = INT64_MIN;
  std::vector<Candidate> files;
};

std::vector<Folder> newestFirst(const std::vector<Candidate>& candidates) {
  std::map<std::string, Folder> byName;
  for (const Candidate& file : candidates) {
    if (!file.found || !file.isProfile) continue;
    Folder& folder = byName[runNameOf(file.path)];
    folder.name = runNameOf(file.path);
    folder.timeMs = std::max(folder.timeMs, timestampOfRun(folder.name).value_or(file.modifiedMs));
    folder.files.push_back(file);
  }
  std::vector<Folder> folders;
  folders.reserve(byName.size());
  for (auto& entry : byName) folders.push_back(std::move(entry.second));
  sortWith(folders, [](const Folder& a, const Folder& b) {
    return a.timeMs != b.timeMs ? a.timeMs > b.timeMs : naturalLess(b.name, a.name);
  });
  return folders;
}

const Folder& findRun(const std::vector<Folder>& folders, const std::string& wanted) {
  std::vector<std::string> names;
  for (const Folder& folder : folders) {
    if (folder.name == wanted) return folder;
    names.push_back(folder.name);
  }
  for (const Folder& folder : folders) {
    if (folder.name.ends_with("/" + wanted)) return folder;
  }
  throw invalidArgument("There is no run \"" + excerpt(wanted) + "\". The runs are " +
                        listOf(names) + ".");
}

}  // namespace

Candidate describeCandidate(const SourceFile& source, const UnpackedFile& file) {
  Candidate candidate;
  const bool archived = !file.entryName.empty();
  // Archives that the user named share one root, so that one archive per host makes one run.
  candidate.path = !archived || source.found ? source.path : "";
  if (archived) candidate.path += (source.found ? "/" : "") + file.entryName;
  candidate.path = toValidUtf8(candidate.path);
  candidate.modifiedMs = archived ? file.modifiedMs : source.modifiedMs;
  candidate.found = source.found || archived;
  candidate.content = file.content;
  candidate.isOnlyGzipped = file.isOnlyGzipped;
  if (findImporter(file.content) == nullptr) candidate.refusal = refusal(file.content, file.head);
  const bool isJson = file.content == Content::kJson;
  // A short text file can pass for an XSpace that holds nothing but a warning.
  const bool isConvincing = isJson ? jsonLooksLikeTrace(file.head) : contains(file.head, "/");
  candidate.isProfile =
      isNamedLikeProfile(candidate.path) ||
      (candidate.found ? !candidate.refusal && isConvincing : !isCompanion(candidate));
  const std::string_view rank = isJson ? rankIn(file.head) : "";
  candidate.hostName =
      rank.empty() ? std::string(hostStemOf(candidate.path)) : "rank " + std::string(rank);
  return candidate;
}

RunPlan planRun(const std::vector<Candidate>& candidates,
                const std::optional<std::string>& wantedRun,
                const std::vector<std::string>& wantedHosts, Notes& notes) {
  RunPlan plan;
  std::vector<Folder> folders = newestFirst(candidates);
  if (!folders.empty()) {
    const Folder& chosen = wantedRun ? findRun(folders, *wantedRun) : folders[0];
    if (!wantedRun && folders.size() > 1) {
      notes.add(note::kRunChosen, {},
                "\"" + chosen.name + "\", of " + std::to_string(folders.size()));
    }
    plan.chosenRun = chosen.name;
    plan.files = chosen.files;
  }
  for (Folder& folder : folders) {
    Notes unused;
    dropCopies(folder.files, unused);
    plan.runs.push_back({folder.name, hostNames(folder.files)});
  }
  for (const Candidate& file : candidates) {
    if (file.found) continue;
    if (file.isProfile) {
      plan.files.push_back(file);
    } else {
      notes.add(note::kFileSkipped, {}, file.path + " holds summaries, not a trace");
    }
  }
  if (plan.files.empty()) throw nothingToRead(candidates);

  dropCopies(plan.files, notes);
  if (plan.runs.empty()) plan.runs.push_back({"", hostNames(plan.files)});
  if (!wantedHosts.empty()) keepHosts(plan.files, wantedHosts);
  // Found files come in the file system's order. Named ones keep the user's.
  const auto order = [](const Candidate& a, const Candidate& b) {
    if (a.found != b.found) return a.found;
    return a.found && naturalLess(a.hostName, b.hostName);
  };
  sortWith(plan.files, order);
  return plan;
}

}  // namespace tracelane
