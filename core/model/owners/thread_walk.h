#pragma once

#include <functional>
#include <queue>

#include "core/model/owners/launches.h"

namespace tracelane {

// Gives each event on a host's threads its site. All threads are read together in time order, since
// a backward op and a capture both reach across threads.
class ThreadWalk {
 public:
  explicit ThreadWalk(const OwnerSources& sources);

  // It may pause, and goes on where it stopped.
  void run();

  PagedArray<HostStay> stays;
  HostLaunches launches;
  std::vector<Capture> captures;

 private:
  // What a type of event does to the site, decided once.
  struct TypeUse {
    enum Kind : uint8_t { kUnread, kNone, kModule, kScope, kCapture, kOwnCode, kTorchOp, kNamedOp };

    Kind kind = kUnread;
    KernelFamily family = KernelFamily::kOther;
    bool isCalled = false;
    bool wrapsBackward = false;
    bool replaysGraph = false;
    bool queuesWork = false;
    StringId name = kEmptyString;
    const ArgField* sequence = nullptr;
    const ArgField* forwardThread = nullptr;
    const ArgField* shapes = nullptr;
  };
  // What the events at one depth inherit.
  struct Scope {
    SiteIndex site = kNowhere;
    EventRef op;
    uint64_t opInputs = 0;
    EventId costedOp = kNoEvent;
    // The stay that counted its call, and the first launch inside it.
    uint32_t costedStay = 0;
    size_t firstCostedLaunch = 0;
    bool hasCall = false;
    // The site's module is that of a forward op, and not a call that is under way.
    bool isBorrowed = false;
    std::optional<int64_t> captureTokens;
  };
  struct Open {
    Picos end;
    uint32_t stay;
  };
  struct Thread {
    const Track* track;
    NestingCursor cursor;
    std::vector<Scope> scopes;
    // A thread that only runs Python waits or serves, and is nobody's time.
    bool counts;
    std::vector<Open> open;
    Picos bookedUntil = -kForever;
  };
  using Next = std::pair<Picos, uint32_t>;

  TypeUse readType(const Event& event);
  void enterModule(const TypeUse& use, Scope& scope, Site& site);
  void enterOwnCode(const TypeUse& use, Site& site);
  void enterTorchOp(const Thread& thread, const TypeUse& use, Scope& scope, Site& site);
  void borrowForward(uint64_t sequence, uint64_t forwardThread, Scope& scope, Site& site);
  void revokeCost(const Scope& scope);
  void noteLaunch(const Thread& thread, const TypeUse& use, const Scope& scope);
  void book(Thread& thread, const TypeUse& use, Scope& scope);
  void bookUntil(Thread& thread, Picos time);
  void visit(Thread& thread);
  void enqueue(uint32_t thread);

  OwnerSources from_;
  std::vector<Thread> threads_;
  std::priority_queue<Next, std::vector<Next>, std::greater<>> queue_;
  std::vector<TypeUse> uses_;
  // By site.
  std::vector<uint32_t> latestStay_;
  // Each thread numbers its forward ops. By track and number: the site of the last with it.
  KeyTable forwardSites_;
  KeyTable latestTrackOfSequence_;
  // By the framework's own number for a thread.
  KeyTable trackOfThread_;
  // By name: where a module ran in the forward pass.
  KeyTable forwardModules_;
  bool isCapturing_ = false;
};

}  // namespace tracelane
