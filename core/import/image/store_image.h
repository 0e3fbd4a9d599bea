#pragma once

// The image of a trace's strings, types and some tracks: what one engine hands to another of the
// same build, at once as a shard or later from the cache. It is a row of frames, each with a
// checksum that also covers its place and the image's key, so only what was written is ever taken
// in. A shard has its events in the frames, to be translated. See image_pages.h for the cache's.

#include <functional>
#include <string>
#include <vector>

#include "core/import/image/image_pages.h"
#include "core/input/byte_sink.h"
#include "core/store/row_builder.h"
#include "core/store/trace.h"

namespace tracelane {

// Transfers what the image holds beside the store.
using Describe = std::function<void(Archive&)>;

// All that can change is noted at once, so the trace may be used between the frames.
class ImageWriter {
 public:
  // With a key it is for the cache, and else a shard.
  ImageWriter(const Trace& trace, std::vector<const Track*> tracks, const Describe& describe,
              std::string_view key = {});

  // The next frame. Empty once the image is whole.
  std::string next();

 private:
  // False once there is nothing more.
  bool writeItem(Archive& archive);
  void writeTextTable(Archive& archive);
  void writeLayout(Archive& archive, const Track& track);
  void writeShardPart(Archive& archive, const Track& track);

  const Trace* trace_;
  std::vector<const Track*> tracks_;
  std::string description_;
  std::optional<ImagePageWriter> pages_;
  uint64_t seed_;
  size_t stringCount_;
  size_t tableCount_;
  TypeId typeCount_;

  // How far it has come.
  StringId string_ = 0;
  size_t table_ = 0;
  TypeId type_ = 0;
  size_t track_ = 0;
  size_t row_ = 0;
  size_t segment_ = 0;
  bool hasEnded_ = false;
};

// Adds the strings and types to a trace. It throws for an image that is damaged or not whole.
class ImageReader : public BufferedSink {
 protected:
  explicit ImageReader(Trace& trace) : ImageReader(trace, {}, nullptr) {}
  // For the cache's image, which is in `file`.
  ImageReader(Trace& trace, std::string_view key, ImageFile* file);

  virtual void describe(Archive& archive) = 0;
  // In the writer's order, and ready for `Trace::addTrack`.
  virtual void takeTracks(std::vector<Track> tracks) = 0;

 private:
  size_t consume(std::string_view bytes, bool atEnd) final;
  void close(std::string_view rest) final;
  void readItem(Archive& archive);
  void readTextTable(Archive& archive);
  void readDescription(Archive& archive);
  void readLayout(Archive& archive);
  void endTrack();

  IdTranslation ids_;
  std::shared_ptr<ImagePages> pages_;
  uint64_t seed_;
  std::vector<Track> tracks_;
  size_t track_ = 0;
  RowBuilder row_;
  bool hasEnded_ = false;
};

}  // namespace tracelane
