#include "core/import/load/trace_image.h"

#include <utility>

namespace tracelane {
namespace {

void transferLoad(Archive& archive, LoadedTrace& loaded) {
  auto& [trace, runs, run, keepsClocks] = loaded;
  size_t runCount = runs.size();
  archive(trace->hosts, trace->processes, trace->notes, run, keepsClocks, runCount);
  runs.resize(runCount);
  for (auto& [name, hosts] : runs) archive(name, hosts);
}

class TraceImageReader final : public ImageReader {
 public:
  TraceImageReader(std::unique_ptr<Trace> trace, LoadedTrace& target, std::string_view key,
                   ImageFile& file)
      : ImageReader(*trace, key, &file), loaded_{std::move(trace)}, target_(&target) {}

 private:
  void describe(Archive& archive) override { transferLoad(archive, loaded_); }

  void takeTracks(std::vector<Track> tracks) override {
    for (Track& track : tracks) loaded_.trace->addTrack(std::move(track), true);
    *target_ = std::move(loaded_);
  }

  LoadedTrace loaded_;
  LoadedTrace* target_;
};

}  // namespace

ImageWriter traceImageWriter(LoadedTrace& loaded, std::string_view key) {
  std::vector<const Track*> tracks;
  for (const Track& track : loaded.trace->tracks()) tracks.push_back(&track);
  return {*loaded.trace, std::move(tracks),
          [&](Archive& archive) { transferLoad(archive, loaded); }, key};
}

std::unique_ptr<ByteSink> traceImageReader(LoadedTrace& loaded, std::string_view key,
                                           ImageFile& file) {
  return std::make_unique<TraceImageReader>(std::make_unique<Trace>(), loaded, key, file);
}

}  // namespace tracelane
