#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "core/base/key_table.h"
#include "core/store/string_pool.h"

namespace tracelane {

// What NCCL's ranges carry. It is negative where they do not say.
struct NcclPayload {
  int64_t bytes = -1;
  int64_t rank = -1;
  int64_t rankCount = -1;
  uint64_t communicator = 0;
};

struct NcclCall {
  int64_t startNs;
  int64_t endNs;
  StringId name;
  NcclPayload payload;
};

// Finds the call that each of NCCL's kernels comes from. Within a group, the calls only queue their
// work, and the group's end launches it.
class NcclCalls {
 public:
  void add(uint64_t globalTid, uint64_t pid, const NcclCall& call);
  // After all calls.
  void joinGroups(const StringPool& strings);
  void noteLaunch(uint64_t globalTid, int64_t timeNs, uint64_t launchKey);

  // Null for a launch that is not NCCL's.
  [[nodiscard]] const NcclCall* callOf(uint64_t launchKey) const;
  // By pid: each process's place in its largest communicator.
  [[nodiscard]] KeyTable ranks() const;

 private:
  std::map<uint64_t, std::vector<NcclCall>> ofThreads_;
  std::map<uint64_t, int64_t> rankCounts_;
  std::map<uint64_t, NcclPayload> largestOfProcess_;
  KeyTable launchIndex_;
  std::vector<const NcclCall*> launchers_;
};

}  // namespace tracelane
