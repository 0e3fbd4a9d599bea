#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/rpc/calls.h"

namespace tracelane::rpc {

// Numbers a caller's requests, in the order in which it makes them.
using Ticket = uint32_t;

struct Answer {
  // A call that has paused gives nothing. It goes on when it is made again with the same ticket.
  [[nodiscard]] bool isPaused() const { return json.empty(); }

  // {"value": ...}, or {"error": {"code", "message", "file", "offset"}}.
  std::string json;
  std::vector<Buffer> buffers;
};

// All that a language binding needs of the engine. One endpoint holds one trace.
class Endpoint {
 public:
  struct Options {
    // About a frame: the longest that a viewport waits behind another call.
    std::chrono::microseconds slice = std::chrono::milliseconds(16);
    // Makes allocations past that many bytes throw std::bad_alloc.
    void (*limitMemory)(uint64_t mostBytes) = nullptr;
    RandomFileOpener openRandomFile = copyInMemory;
    // Without the first nothing is paged, and without the second nothing is reopened.
    SpillFile* spillFile = nullptr;
    ImageFile* imageFile = nullptr;
  };

  explicit Endpoint(const Options& options);

  // The answer lasts until the next call.
  const Answer& call(Ticket ticket, std::string_view name, std::string_view parametersJson);
  // Forgets a paused call.
  void cancel(Ticket ticket) { paused_.erase(ticket); }

  // Room for the next `push`. Null if memory ran out, which that `push` then reports.
  char* reserve(size_t sizeBytes);
  // Feeds that room to the open file. The value is false once the rest of it is not needed.
  std::string push(size_t sizeBytes);

 private:
  struct PausedCall {
    Pace pace = Pace::kWhole;
    Checkpoint checkpoint;
  };

  template <class Work>
  Answer answerTo(Work work);
  void run(Ticket ticket, const Call& call, const JsonValue& parameters, Reply& out);
  [[nodiscard]] bool mustWait(Ticket ticket, Pace pace) const;
  void abandonLoad();

  std::chrono::microseconds slice_;
  Session session_;
  std::map<Ticket, PausedCall> paused_;
  Answer lastAnswer_;
};

}  // namespace tracelane::rpc
