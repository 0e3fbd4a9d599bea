#include "core/import/load/run_finder.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/base/text.h"
#include "core/import/load/profile_paths.h"
#include "core/import/load/rank_folders.h"
#include "core/store/trace.h"

namespace tracelane {
namespace {

template <class IsCopy>
void moveCopies(std::vector<Candidate>& files, std::string_view original,
                std::vector<CopiedFile>& copies, IsCopy isCopy) {
  std::erase_if(files, [&](const Candidate& file) {
    if (!isCopy(file)) return false;
    copies.push_back({file, original});
    return true;
  });
}

std::string keyBeside(const Candidate& file, std::string_view stem) {
  return std::string(folderOf(file.path)) + std::string(stem);
}

// JAX and TensorFlow write a lossy JSON copy beside each XSpace or legacy trace.
void moveConversions(std::vector<Candidate>& files, std::string_view source,
                     std::string_view original, std::vector<CopiedFile>& copies) {
  std::set<std::string> originals;
  for (const Candidate& file : files) {
    if (!file.head.is(source) || file.path.empty()) continue;
    originals.insert(keyBeside(file, hostStemOf(file.path)));
    originals.insert(keyBeside(file, "perfetto_trace"));
  }
  moveCopies(files, original, copies, [&](const Candidate& file) {
    // One that is damaged is no loss either.
    const bool isLossy = !file.head.is(source) && !file.head.is(format::kXSpace) &&
                         !file.head.isSideFile() && !contains(fileNameOf(file.path), "xplane.");
    return isLossy && !file.path.empty() &&
           originals.contains(keyBeside(file, hostStemOf(file.path)));
  });
}

// Beside only some of its ranks, a merged file is read, and gives the others.
void moveMergedCopies(Job& job, std::vector<CopiedFile>& copies) {
  if (!job.worldSize || job.ranks.size() < *job.worldSize) return;
  const bool allAreMerged = std::all_of(job.files.begin(), job.files.end(),
                                        [](const Candidate& file) { return file.isMerged(); });
  if (allAreMerged) return;
  moveCopies(job.files, "the ranks", copies, [](const Candidate& file) { return file.isMerged(); });
}

bool isListedBefore(const Candidate& a, const Candidate& b) {
  if (a.head.isSideFile() != b.head.isSideFile()) return b.head.isSideFile();
  if (a.rank != b.rank) return a.rank.value_or(UINT32_MAX) < b.rank.value_or(UINT32_MAX);
  if (a.hostName != b.hostName) return naturalLess(a.hostName, b.hostName);
  return naturalLess(a.path, b.path);
}

struct Folder {
  std::vector<Candidate> files;
  std::vector<CopiedFile> copies;
  // By the timestamp in its name, else by its files' times.
  double timeMs = -INFINITY;
  std::optional<double> newestJobStartMs;
};

using Folders = std::map<std::string, Folder, std::less<>>;

std::string_view tidyFolderOf(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  return folderOf(path);
}

Folders foldersOf(const std::vector<Candidate>& candidates) {
  Folders folders;
  for (const Candidate& file : candidates) {
    if (!file.found || !file.isProfile) continue;
    Folder& folder = folders[std::string(tidyFolderOf(file.path))];
    const int64_t timeMs = timestampOfRun(runNameOf(file.path)).value_or(file.modifiedMs);
    folder.timeMs = std::max(folder.timeMs, static_cast<double>(timeMs));
    folder.files.push_back(file);
  }
  return folders;
}

FoundRun describeRun(PlacedJob placed, Folders& folders) {
  FoundRun run{.name = runNameOf(placed.folder), .folder = placed.folder, .timeMs = -INFINITY};
  moveMergedCopies(placed.job, run.copies);
  run.files = std::move(placed.job.files);
  std::sort(run.files.begin(), run.files.end(), isListedBefore);
  run.aliases.push_back(run.name);

  std::set<std::string_view> seen;
  for (const Candidate& file : run.files) {
    const std::string_view path = tidyFolderOf(file.path);
    Folder& folder = folders.find(path)->second;
    // Only an XSpace or a legacy trace has them, and those of a folder are all in one job.
    if (file.head.is(format::kXSpace) || file.head.is(format::kLegacyTrace)) {
      for (CopiedFile& copy : std::exchange(folder.copies, {}))
        run.copies.push_back(std::move(copy));
    }
    if (!seen.insert(path).second) continue;
    if (path != run.folder) run.aliases.push_back(runNameOf(path));
    // A job without times comes just after the newest of its folder that has them.
    const double newestMs = folder.newestJobStartMs.value_or(0);
    const double ageMs = newestMs - placed.job.startMs.value_or(newestMs - (newestMs > 0 ? 1 : 0));
    run.timeMs = std::max(run.timeMs, folder.timeMs - std::max(ageMs, 0.0));
  }
  return run;
}

std::map<std::string, size_t> countNames(const std::vector<FoundRun>& runs) {
  std::map<std::string, size_t> counts;
  for (const FoundRun& run : runs) ++counts[run.name];
  return counts;
}

void giveUniqueNames(std::vector<FoundRun>& runs) {
  // "x" and "plugins/profile/x" would share a name.
  std::set<std::string> folders;
  for (const FoundRun& run : runs) folders.insert(run.folder);
  for (FoundRun& run : runs) {
    const std::string namesake = run.name.empty() ? "" : run.name + '/';
    if (namesake != run.folder && folders.contains(namesake)) {
      run.name = run.folder.substr(0, run.folder.size() - 1);
    }
  }
  // The jobs of one folder go by their first files.
  const std::map<std::string, size_t> counts = countNames(runs);
  std::set<std::string> taken;
  for (FoundRun& run : runs) {
    if (counts.at(run.name) > 1 && !run.files.empty()) {
      run.name += (run.name.empty() ? "" : "/") + std::string(hostStemOf(run.files[0].path));
    }
    const std::string plain = run.name;
    for (size_t count = 2; !taken.insert(run.name).second; ++count) {
      run.name = plain + " #" + std::to_string(count);
    }
  }
}

}  // namespace

bool FoundRun::hasOnlySideFiles() const {
  return !files.empty() && std::all_of(files.begin(), files.end(), [](const Candidate& file) {
    return file.head.isSideFile();
  });
}

std::vector<std::string> FoundRun::hostNames() const {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const Candidate& file : files) {
    if (file.head.format != nullptr && file.head.format->holdsPrograms()) continue;
    if (file.hostName.empty() || seen.insert(file.hostName).second) names.push_back(file.hostName);
  }
  return names;
}

std::vector<CopiedFile> takeCopies(std::vector<Candidate>& files) {
  std::vector<CopiedFile> copies;
  moveConversions(files, format::kXSpace, "the XSpace", copies);
  moveConversions(files, format::kLegacyTrace, "the trace", copies);
  return copies;
}

std::vector<FoundRun> findRuns(const std::vector<Candidate>& candidates,
                               const std::vector<std::string>& otherFolders) {
  Folders folders = foldersOf(candidates);
  std::vector<PlacedJob> jobs;
  for (auto& [path, folder] : folders) {
    folder.copies = takeCopies(folder.files);
    for (Job& job : splitIntoJobs(folder.files)) {
      folder.newestJobStartMs = std::max(folder.newestJobStartMs, job.startMs);
      jobs.push_back({path, std::move(job)});
    }
  }
  std::vector<FoundRun> runs;
  for (PlacedJob& job : joinRankFolders(std::move(jobs))) {
    runs.push_back(describeRun(std::move(job), folders));
  }
  for (const std::string& folder : otherFolders) {
    if (folders.try_emplace(folder).second)
      runs.push_back({.name = runNameOf(folder), .folder = folder});
  }
  giveUniqueNames(runs);
  std::sort(runs.begin(), runs.end(), [](const FoundRun& a, const FoundRun& b) {
    if (a.hasOnlySideFiles() != b.hasOnlySideFiles()) return b.hasOnlySideFiles();
    return a.timeMs != b.timeMs ? a.timeMs > b.timeMs : naturalLess(b.name, a.name);
  });
  return runs;
}

}  // namespace tracelane
