#include "core/import/nsight/nccl_calls.h"

#include <algorithm>
#include <utility>

#include "core/base/names.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

// Sends and receives of one group run at once, so its size is that of the larger direction.
NcclCall joined(const std::vector<NcclCall>& calls, const NcclCall& groupEnd) {
  std::map<StringId, int64_t> bytesByName;
  NcclCall group = calls[0];
  for (const NcclCall& call : calls) {
    int64_t& bytes = bytesByName[call.name];
    bytes = std::min<int64_t>(bytes + call.payload.bytes, int64_t{1} << 60);
    group.payload.bytes = std::max(group.payload.bytes, bytes);
  }
  // Its kernel's name then says what it is.
  if (bytesByName.size() > 1) group.name = kEmptyString;
  group.startNs = groupEnd.startNs;
  group.endNs = groupEnd.endNs;
  return group;
}

}  // namespace

void NcclCalls::add(uint64_t globalTid, uint64_t pid, const NcclCall& call) {
  ofThreads_[globalTid].push_back(call);
  if (call.payload.rankCount <= 0) return;
  rankCounts_[call.payload.communicator] = call.payload.rankCount;
  NcclPayload& largest = largestOfProcess_[pid];
  if (call.payload.rank >= 0 && call.payload.rankCount > largest.rankCount) largest = call.payload;
}

void NcclCalls::joinGroups(const StringPool& strings) {
  for (auto& [thread, calls] : ofThreads_) {
    sortBy(calls, [](const NcclCall& call) { return call.startNs; });
    std::vector<NcclCall> launching;
    std::vector<NcclCall> queued;
    size_t depth = 0;
    for (NcclCall call : calls) {
      const std::string_view name = strings[call.name];
      if (name == "ncclGroupStart") {
        ++depth;
      } else if (name == "ncclGroupEnd") {
        depth -= std::min<size_t>(depth, 1);
        if (depth == 0 && !queued.empty())
          launching.push_back(joined(std::exchange(queued, {}), call));
      } else if (call.payload.bytes >= 0) {
        const auto known = rankCounts_.find(call.payload.communicator);
        if (known != rankCounts_.end()) call.payload.rankCount = known->second;
        // These two state one rank's share.
        if (isAnyOf(name, {"ncclAllGather", "ncclReduceScatter"}))
          call.payload.bytes *= std::max<int64_t>(1, call.payload.rankCount);
        (depth > 0 ? queued : launching).push_back(call);
      }
    }
    calls = std::move(launching);
  }
}

void NcclCalls::noteLaunch(uint64_t globalTid, int64_t timeNs, uint64_t launchKey) {
  const auto thread = ofThreads_.find(globalTid);
  if (thread == ofThreads_.end()) return;
  const std::vector<NcclCall>& calls = thread->second;
  const auto after = std::partition_point(
      calls.begin(), calls.end(), [&](const NcclCall& call) { return call.startNs <= timeNs; });
  if (after != calls.begin() && timeNs <= after[-1].endNs)
    itemFor(launchKey, launchIndex_, launchers_) = &after[-1];
}

const NcclCall* NcclCalls::callOf(uint64_t launchKey) const {
  const uint32_t index = launchIndex_.find(launchKey);
  return index == KeyTable::kAbsent ? nullptr : launchers_[index];
}

KeyTable NcclCalls::ranks() const {
  KeyTable ofProcesses;
  KeyTable taken;
  for (const auto& [pid, payload] : largestOfProcess_) {
    if (payload.rank < 0) continue;
    // Two processes with one number were seen only in smaller communicators than the job's.
    if (taken.indexOf(static_cast<uint64_t>(payload.rank)) < ofProcesses.size()) return {};
    ofProcesses.add(pid, static_cast<uint32_t>(payload.rank));
  }
  return ofProcesses;
}

}  // namespace tracelane
