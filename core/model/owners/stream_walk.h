#pragma once

#include <map>

#include "core/model/owners/graph_replays.h"

namespace tracelane {

// Gives each piece of work on a host's devices its launch, its site and its family.
class StreamWalk {
 public:
  StreamWalk(const OwnerSources& sources, const HostLaunches& launches, const HostTallies& tallies,
             const HostSteps& steps, std::vector<const Capture*> captures);

  // It may pause, and goes on where it stopped.
  void run();

  PagedArray<DeviceWork> work;

 private:
  struct KernelName {
    KernelFamily family;
    bool usesTensorCores;
  };
  // A piece of a replay, which waits until all the others are known.
  struct Replayed {
    EventId launch;
    uint32_t node;
    Picos start;
    uint32_t place;
  };

  KernelName readName(StringId name);
  void settle(DeviceWork& piece, const Launch& launch);
  SiteIndex siteInArguments(const Event& kernel, SiteIndex around);
  void visit(const Track& track, Activity activity);
  void dropEarlierWork();
  void nameReplay(std::span<const Replayed> pieces);

  OwnerSources from_;
  const HostLaunches* launches_;
  const HostTallies* tallies_;
  const HostSteps* steps_;
  bool hasCaptures_;
  GraphReplays replays_;

  std::map<TrackId, PagedArray<Activity>>::const_iterator stream_;
  std::optional<NestingCursor> cursor_;
  // By depth: the place in `work` of the op around.
  std::vector<uint32_t> outer_;
  KeyTable nameIndex_;
  std::vector<KernelName> names_;
  KeyTable countedCalls_;
  // By the site of an instruction: the kernel that its FLOPs count with.
  KeyTable leadingKernels_;
  // By recording: when the first work that it launched starts.
  std::map<uint32_t, Picos> firstLaunched_;
  std::vector<Replayed> replayed_;
  size_t nextReplayed_ = 0;
};

}  // namespace tracelane
