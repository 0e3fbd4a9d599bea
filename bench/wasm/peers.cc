// What other readers would use in Wasm: generated protobuf-lite code, and zlib.

#include <emscripten/emscripten.h>
#include <zlib.h>

#include <cstdlib>
#include <vector>

#include "proto/xplane.pb.h"

extern "C" {

EMSCRIPTEN_KEEPALIVE void* allocate(size_t sizeBytes) { return std::malloc(sizeBytes); }

// Gives the number of events. The arena is left as it is, since freeing is no part of a load.
EMSCRIPTEN_KEEPALIVE int parseXSpace(const char* bytes, int sizeBytes) {
  google::protobuf::ArenaOptions options;
  options.max_block_size = size_t{16} << 20;
  auto* space = google::protobuf::Arena::CreateMessage<tracelane::proto::XSpace>(
      new google::protobuf::Arena(options));
  if (!space->ParseFromArray(bytes, sizeBytes)) return -1;
  int eventCount = 0;
  for (const auto& plane : space->planes()) {
    for (const auto& line : plane.lines()) eventCount += line.events_size();
  }
  return eventCount;
}

// Inflates the next chunk of the one gzip stream, and gives the size of the output so far.
EMSCRIPTEN_KEEPALIVE double inflateChunk(Bytef* bytes, uInt sizeBytes) {
  static z_stream stream;
  static std::vector<Bytef> piece(size_t{256} << 10);
  if (stream.total_in == 0) inflateInit2(&stream, 16 + MAX_WBITS);
  stream.next_in = bytes;
  stream.avail_in = sizeBytes;
  do {
    stream.next_out = piece.data();
    stream.avail_out = static_cast<uInt>(piece.size());
  } while (inflate(&stream, Z_NO_FLUSH) == Z_OK && stream.avail_out == 0);
  return static_cast<double>(stream.total_out);
}
}
