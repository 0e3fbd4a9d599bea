#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "core/import/host_draft.h"
#include "core/import/json/json_event.h"

namespace tracelane {

// The processes and threads of a JSON trace, and the builders of their tracks.
class JsonTracks {
 public:
  struct Labelled {
    std::string key;
    std::string name;
    std::optional<int64_t> sortIndex;
  };
  struct JsonProcess;
  struct Thread : Labelled {
    JsonProcess* process = nullptr;
    std::unique_ptr<TrackBuilder> slices;
    std::unique_ptr<TrackBuilder> flows;
  };
  struct JsonProcess : Labelled {
    std::string labels;
    std::vector<Thread*> threads;
    // By the name of the track.
    std::map<std::string, TrackBuilder> counters;
    std::map<std::string, TrackBuilder> asyncs;
    std::unique_ptr<TrackBuilder> untimed;
    // Begins and ends, less the spans that they have become.
    uint64_t pairedEntryCount = 0;
  };

  explicit JsonTracks(HostDraft& draft) : draft_(&draft) {}

  Thread& thread(const JsonEvent& event, uint64_t offset) {
    const uint64_t kinds = load<uint64_t>(&event.pid.tag) | load<uint64_t>(&event.tid.tag) >> 8;
    Recent& recent = recent_[(event.pid.bits * 31 + event.tid.bits) % recent_.size()];
    if (recent.thread == nullptr || recent.pid != event.pid.bits || recent.tid != event.tid.bits ||
        recent.kinds != kinds) {
      recent = {event.pid.bits, event.tid.bits, kinds, &findThread(event, offset)};
    }
    return *recent.thread;
  }

  // These make the builder on first use.
  TrackBuilder& builder(std::unique_ptr<TrackBuilder>& slot) {
    if (!slot) slot = std::make_unique<TrackBuilder>(draft_->types());
    return *slot;
  }
  TrackBuilder& builder(std::map<std::string, TrackBuilder>& byName, const std::string& name,
                        uint64_t offset);

  void applyMetadata(const JsonEvent& event, uint64_t offset);
  // Hands the processes that have events, and their tracks, to the draft.
  void finish(const Clock& clock);

  // The tracks of a part of the file, in an order that makes the same threads again. Each has its
  // pid as its key, and as its name its tid or the name of its counter or category.
  std::vector<Track> takeAsPart();
  void appendPart(std::vector<Track>& tracks, uint64_t offset);

 private:
  struct Recent {
    uint64_t pid = 0;
    uint64_t tid = 0;
    uint64_t kinds = 0;
    Thread* thread = nullptr;
  };

  Thread& findThread(const JsonEvent& event, uint64_t offset);
  Thread& findThread(const std::string& pid, const std::string& tid, uint64_t offset);
  void finishProcess(JsonProcess& source, const Clock& clock);
  [[nodiscard]] bool holdsDeviceWork(const Track& track) const;

  HostDraft* draft_;
  std::array<Recent, 256> recent_{};
  std::deque<JsonProcess> processes_;
  std::deque<Thread> threads_;
  // Ids are compared as text, so that 7 and "7" are one thread.
  std::unordered_map<std::string, JsonProcess*> processOfKey_;
  std::unordered_map<std::string, Thread*> threadOfKey_;
};

}  // namespace tracelane
