#pragma once

// Spells a trace as the profile plugin's viewers read it. They add every reply to one model and
// recognise a repeat by its text, or by its pid, "ts" and "z". So an event's spelling must not
// depend on the request, and its "z" is its id.

#include <string>
#include <vector>

#include "core/base/json_writer.h"
#include "core/model/run_model.h"

namespace tracelane {

class PluginWriter {
 public:
  // `trace_viewer@` and `trace_viewer`.
  enum class Dialect { kStreaming, kWhole };

  // Begins with the names of all processes and threads, which the viewers read only once.
  PluginWriter(RunModel& model, Dialect dialect);

  // Flow events show as marks on the slices that they bind, so their own tracks are left out.
  static bool shows(const Track& track) {
    return track.kind != TrackKind::kFlow && track.eventCount > 0;
  }

  void write(const Track& track, const Event& event);
  void finish();

  [[nodiscard]] size_t sizeBytes() const { return out_.sizeBytes(); }
  std::string take() { return out_.take(); }

 private:
  void nameProcesses();
  void nameThreads();
  JsonWriter& beginMetadata(std::string_view name, ProcessId process);
  void beginEvent(std::string_view phase, const Track& track, const Event& event, Picos time,
                  std::string_view series = {});
  void writeCounter(const Track& track, const Event& event);
  void writeSlice(const Track& track, const Event& event);
  void writeAsyncSpan(const Track& track, const Event& event);
  void writeFlowMark(EventId id);
  void writeArgs(const Event& event);

  RunModel* model_;
  const Trace* trace_;
  Dialect dialect_;
  JsonWriter out_;
  std::vector<uint32_t> pidOfProcess_;
  uint64_t eventCount_ = 0;
};

}  // namespace tracelane
