#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/export/exporter.h"
#include "core/import/load/loader.h"
#include "core/query/checkpoint.h"
#include "core/query/viewport.h"

namespace tracelane {
class ImageFile;
class ImageWriter;
class PartMaker;
class ShardMaker;
struct OpenRun;
}  // namespace tracelane

namespace tracelane::rpc {

// The state of one trace between calls.
struct Session {
  // Both throw until a load has finished.
  Trace& trace();
  OpenRun& run();
  // Throws unless one is in progress.
  Loader& load();

  std::optional<Loader> loader;
  // Between "beginHead" and "endHead".
  std::unique_ptr<ByteSink> survey;
  std::vector<Candidate> surveyed;
  // Reads a trace from its image, in the loader's place.
  std::unique_ptr<ByteSink> reopening;
  // Of the file being fed.
  ByteSink* sink = nullptr;
  // What "begin" asked for. The platform enforces it, through `limitMemory`.
  uint64_t mostMemoryBytes = uint64_t{4} << 30;
  void (*limitMemory)(uint64_t mostBytes) = nullptr;
  RandomFileOpener openRandomFile = copyInMemory;
  SpillFile* spillFile = nullptr;
  ImageFile* imageFile = nullptr;

  LoadedTrace loaded;
  std::shared_ptr<OpenRun> openRun;
  // What the call that is running had got done before its last pause.
  Checkpoint* checkpoint = nullptr;

  Viewport viewport;
  std::vector<bool> nameWasSent;

  std::map<uint32_t, std::unique_ptr<Exporter>> exports;
  uint32_t lastExportHandle = 0;
  std::string exportPiece;

  std::shared_ptr<ShardMaker> shard;
  std::shared_ptr<PartMaker> part;
  // Between "expectPart" and "takePart".
  std::unique_ptr<ByteSink> partReader;
  uint64_t partEndByte = 0;
  std::shared_ptr<ImageWriter> image;
};

}  // namespace tracelane::rpc
