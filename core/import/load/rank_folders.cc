#include "core/import/load/rank_folders.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/import/load/profile_paths.h"

namespace tracelane {
namespace {

// How far apart the parts of a job may start: by one sign that they belong together, and by two.
constexpr double kTogetherMs = 60e3;
constexpr double kSurelyTogetherMs = 600e3;
constexpr size_t kMostOpenJobs = 8;
// Levels of folders, from the innermost, that may be the ranks' own.
constexpr size_t kMostLevels = 8;

// A job's folder, cut around the level at which it may differ from its peers'.
struct Part {
  PlacedJob* placed;
  std::string above;
  std::string own;
  std::string below;
  std::optional<FolderLabel> label;
  std::optional<double> startMs;
};

std::string_view withoutSlash(std::string_view folder) {
  return folder.substr(0, folder.size() - 1);
}
std::string_view parentOf(std::string_view folder) { return folderOf(withoutSlash(folder)); }

std::optional<Part> cutAt(PlacedJob& placed, size_t level) {
  const std::string_view folder = placed.folder;
  std::string_view upTo = folder;
  for (size_t i = 0; i < level && !upTo.empty(); ++i) upTo = parentOf(upTo);
  if (upTo.empty()) return {};
  const std::string_view own = fileNameOf(withoutSlash(upTo));
  Part part{&placed,
            std::string(parentOf(upTo)),
            std::string(own),
            std::string(folder.substr(upTo.size())),
            readFolderLabel(own),
            placed.job.startMs};
  if (const auto stampMs = timestampOfRun(withoutSlash(folder)); stampMs && !part.startMs) {
    part.startMs = static_cast<double>(*stampMs);
  }
  return part;
}

bool endsWithTimestamp(const Part& part) {
  return !part.below.empty() && timestampOfRun(withoutSlash(part.below));
}

// Each rank may name the innermost folder by its own clock.
std::string peersKey(const Part& part) {
  return part.above + '\0' +
         std::string(endsWithTimestamp(part) ? parentOf(part.below) : part.below);
}

class Peers {
 public:
  explicit Peers(Part first) { add(std::move(first)); }

  // `namesCount` is false where the folders' numbers are no count of processes, as in a sweep over
  // "lora_rank_8" and "lora_rank_16".
  [[nodiscard]] bool admits(const Part& part, bool namesCount) const {
    const Part& first = parts_[0];
    if (names_.contains(part.own)) return false;
    const Job& job = part.placed->job;
    const bool namesAgree =
        part.label && first.label && part.label->pattern == first.label->pattern;
    const double apartMs = part.startMs && first.startMs ? *part.startMs - *first.startMs : 0;
    if (job.ranks.empty() || ranks_.ranks.empty()) {
      return namesAgree && namesCount && apartMs <= kTogetherMs;
    }
    return ranks_.hasOtherRanksThan(job) &&
           apartMs <= (namesAgree ? kSurelyTogetherMs : kTogetherMs);
  }

  void add(Part part) {
    names_.insert(part.own);
    ranks_.absorb({.ranks = part.placed->job.ranks, .worldSize = part.placed->job.worldSize});
    parts_.push_back(std::move(part));
  }

  // Moves all files into the first part, and leaves the others empty.
  void join() {
    if (parts_.size() < 2) return;
    nameHosts();
    const Part& first = parts_[0];
    for (size_t i = 1; i < parts_.size(); ++i) {
      first.placed->job.absorb(std::exchange(parts_[i].placed->job, {}));
    }
    const std::string stamp(fileNameOf(withoutSlash(first.below)));
    first.placed->folder = endsWithTimestamp(first) ? first.above + stamp + '/' : first.above;
  }

 private:
  // The files in such folders often have one name.
  void nameHosts() const {
    std::map<std::string, std::set<const Part*>> partsWithName;
    for (const Part& part : parts_) {
      for (const Candidate& file : part.placed->job.files)
        partsWithName[file.hostName].insert(&part);
    }
    for (const Part& part : parts_) {
      Job& job = part.placed->job;
      const bool givesRank = part.label && part.label->numberIsRank && job.processCount == 1;
      for (Candidate& file : job.files) {
        if (givesRank && !file.rank) file.rank = part.label->number;
        if (partsWithName[file.hostName].size() < 2) continue;
        if (file.rank) {
          file.hostName = rankName(*file.rank);
        } else {
          file.hostName = job.processCount == 1 ? part.own : part.own + '/' + file.hostName;
        }
      }
    }
  }

  std::vector<Part> parts_;
  std::set<std::string> names_;
  Job ranks_;
};

void joinPeers(std::vector<Part> parts) {
  const bool namesCount = std::any_of(parts.begin(), parts.end(), [](const Part& part) {
    return part.label && part.label->number.value_or(0) == 0;
  });
  std::stable_sort(parts.begin(), parts.end(),
                   [](const Part& a, const Part& b) { return a.startMs < b.startMs; });
  std::vector<Peers> groups;
  for (Part& part : parts) {
    const auto oldest =
        groups.rbegin() + static_cast<ptrdiff_t>(std::min(groups.size(), kMostOpenJobs));
    const auto found = std::find_if(groups.rbegin(), oldest, [&](const Peers& peers) {
      return peers.admits(part, namesCount);
    });
    if (found != oldest) {
      found->add(std::move(part));
    } else {
      groups.emplace_back(std::move(part));
    }
  }
  for (Peers& peers : groups) peers.join();
}

}  // namespace

std::vector<PlacedJob> joinRankFolders(std::vector<PlacedJob> parts) {
  // A join shortens a path, and "node0/rank0" takes two.
  for (size_t level = 0; level < kMostLevels;) {
    std::map<std::string, std::vector<Part>> byPeersKey;
    for (PlacedJob& placed : parts) {
      if (auto part = cutAt(placed, level)) byPeersKey[peersKey(*part)].push_back(std::move(*part));
    }
    for (auto& [key, peers] : byPeersKey) joinPeers(std::move(peers));
    const size_t joinedCount =
        std::erase_if(parts, [](const PlacedJob& placed) { return placed.job.files.empty(); });
    level = joinedCount > 0 ? 0 : level + 1;
  }
  return parts;
}

}  // namespace tracelane
