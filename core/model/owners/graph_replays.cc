#include "core/model/owners/graph_replays.h"

#include <algorithm>
#include <map>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

using Launches = std::vector<const CapturedLaunch*>;
// Places in the replay.
using Pieces = std::vector<uint32_t>;

// Graphs with branches run in another order than they were captured in, but the kernels of one name
// mostly keep theirs.
bool orderByNames(Launches& launches, Pieces& pieces, std::span<const ReplayedWork> replay) {
  const auto nameOfLaunch = [](const CapturedLaunch* launch) { return launch->kernelName; };
  const auto nameOfPiece = [&](uint32_t at) {
    return replay[at].isKernel ? replay[at].name : kEmptyString;
  };
  sortBy(launches, nameOfLaunch);
  sortBy(pieces, nameOfPiece);
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (nameOfLaunch(launches[i]) != nameOfPiece(pieces[i])) return false;
  }
  return true;
}

// Without names, a capture of the right length may still be another graph's.
bool contradicts(const Site& site, const CapturedLaunch& launch, const ReplayedWork& work) {
  if (!work.isKernel) return launch.isKernel;
  if (site.family == KernelFamily::kOther) return false;
  return multipliesMatrices(work.familyByName) && !multipliesMatrices(site.family);
}

// A runtime may merge or drop the copies of a graph, and then only the kernels pair up.
std::vector<Launch> pairUp(const Sites& sites, const Capture& capture,
                           std::span<const ReplayedWork> replay) {
  const bool withCopies = capture.launches.size() == replay.size();
  Launches launches;
  Pieces pieces;
  bool isNamed = true;
  for (const CapturedLaunch& launch : capture.launches) {
    if (withCopies || launch.isKernel) launches.push_back(&launch);
    isNamed &= !launch.isKernel || launch.kernelName != kEmptyString;
  }
  for (uint32_t i = 0; i < replay.size(); ++i) {
    if (withCopies || replay[i].isKernel) pieces.push_back(i);
  }
  if (launches.empty() || launches.size() != pieces.size() ||
      (isNamed && !orderByNames(launches, pieces, replay)))
    return {};
  std::vector<Launch> paired(replay.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    if (!isNamed && contradicts(sites[launches[i]->site], *launches[i], replay[pieces[i]]))
      return {};
    paired[pieces[i]] = static_cast<const Launch&>(*launches[i]);
  }
  return paired;
}

}  // namespace

void GraphReplays::keepCommon(Launch& launch, const Launch& other) {
  if (launch.site == other.site) return;
  Site site = (*sites_)[launch.site];
  const Site rival = (*sites_)[other.site];
  site.module = sites_->modules.commonAncestor(site.module, rival.module);
  site.source = sites_->sources.commonAncestor(site.source, rival.source);
  if (site.op != rival.op) site = {site.module, site.source};
  if (site.call != rival.call) site.call = site.op;
  if (site.op == kEmptyString || site.shapes != rival.shapes) {
    site.shapes = kEmptyString;
    launch.op = kNoEvent;
  }
  if (site.cost != rival.cost) site.cost = kNoCost;
  launch.site = sites_->indexOf(site);
}

std::vector<Launch> GraphReplays::match(std::span<const ReplayedWork> replay,
                                        std::optional<int64_t> tokens) {
  // A server pads an iteration to the smallest graph that holds it.
  std::map<int64_t, std::vector<Launch>> bySize;
  for (const Capture* capture : captures_) {
    const bool hasSizes = tokens && capture->tokens;
    if (hasSizes && *capture->tokens < *tokens) continue;
    std::vector<Launch> paired = pairUp(*sites_, *capture, replay);
    if (paired.empty()) continue;
    const auto [entry, isNew] = bySize.try_emplace(hasSizes ? *capture->tokens : INT64_MAX, paired);
    for (size_t i = 0; !isNew && i < paired.size(); ++i) keepCommon(entry->second[i], paired[i]);
  }
  return bySize.empty() ? std::vector<Launch>() : std::move(bySize.begin()->second);
}

const std::vector<Launch>& GraphReplays::launchesOf(std::span<const ReplayedWork> replay,
                                                    std::optional<int64_t> tokens) {
  auto key = static_cast<uint64_t>(tokens.value_or(-1));
  for (const ReplayedWork& work : replay) key = mixHash(key + 1, work.name);
  const uint32_t index = matchIndex_.indexOf(key);
  if (index == matches_.size()) matches_.push_back(match(replay, tokens));
  return matches_[index];
}

}  // namespace tracelane
