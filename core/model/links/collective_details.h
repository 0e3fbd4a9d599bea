#pragma once

#include <string>

#include "core/model/run_model.h"

namespace tracelane {

namespace collective {
constexpr std::string_view kAllReduce = "all_reduce";
constexpr std::string_view kAllGather = "all_gather";
constexpr std::string_view kReduceScatter = "reduce_scatter";
constexpr std::string_view kAllToAll = "all_to_all";
constexpr std::string_view kBroadcast = "broadcast";
constexpr std::string_view kSend = "send";
constexpr std::string_view kReceive = "recv";
constexpr std::string_view kSendReceive = "send_recv";
constexpr std::string_view kPermute = "permute";
constexpr std::string_view kBarrier = "barrier";
constexpr std::string_view kOther = "other";
}  // namespace collective

// What a collective's own arguments, and those of the calls that launched it, say of it.
struct CollectiveDetails {
  // One of the names above.
  std::string_view type = collective::kOther;
  // As the library spells it, where it does.
  std::string givenName;
  std::string group;
  double groupSize = kUnknown;
  // For gathers and scatters, of the whole.
  double messageBytes = kUnknown;

  // Between two ranks, rather than among all of a group.
  [[nodiscard]] bool isPointToPoint() const {
    return type == collective::kSend || type == collective::kReceive ||
           type == collective::kSendReceive;
  }
};

CollectiveDetails describeCollective(RunModel& model, HostId host, const HostTallies& tallies,
                                     const Tally& tally);

}  // namespace tracelane
