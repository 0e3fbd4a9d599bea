#include "core/analysis/path/step_graph.h"

#include <algorithm>

namespace tracelane {

reason::Description describeTie(Tie tie, reason::Reason reason) {
  switch (tie) {
    case Tie::kOwnTime:
      return reason::kDescriptions[reason];
    case Tie::kLaunchDelay:
      return {"launch delay", part::kLaunch};
    case Tie::kKernelGap:
      return {"gap between kernels", part::kIdle};
    case Tie::kStreamWait:
      return {"hand-over between streams", part::kIdle};
    case Tie::kThreadWait:
      return {"hand-over between threads", part::kIdle};
    case Tie::kArrival:
      return reason::kDescriptions[reason::kCollective];
    case Tie::kLateStart:
      return {"late start", part::kCommunication};
    case Tie::kEarlierWork:
      return {"earlier step's work", part::kCompute};
    case Tie::kUnexplained:
      break;
  }
  return {"unexplained", part::kIdle};
}

void StepGraph::sortLinks() {
  // For each moment, its links in the order in which they were added.
  std::vector<LinkIndex> nextToVisit(times.size(), kNoLink);
  std::vector<LinkIndex> following(links.size());
  for (auto i = static_cast<LinkIndex>(links.size()); i-- > 0;)
    following[i] = std::exchange(nextToVisit[links[i].to], i);

  enum State : uint8_t { kNew, kOpen, kDone };
  std::vector<State> states(times.size(), kNew);
  std::vector<Moment> open;
  order.reserve(links.size());
  for (Moment first = 0; first < times.size(); ++first) {
    if (states[first] == kNew) open.push_back(first);
    while (!open.empty()) {
      const Moment moment = open.back();
      const LinkIndex link = nextToVisit[moment];
      states[moment] = link == kNoLink ? kDone : kOpen;
      if (link == kNoLink) {
        open.pop_back();
      } else if (states[links[link].from] == kNew) {
        open.push_back(links[link].from);
      } else {
        (states[links[link].from] == kDone ? order : circular).push_back(link);
        nextToVisit[moment] = following[link];
      }
    }
  }
  std::sort(circular.begin(), circular.end());
  std::erase_if(heldBack, [&](LinkIndex link) {
    return std::binary_search(circular.begin(), circular.end(), link);
  });
}

}  // namespace tracelane
