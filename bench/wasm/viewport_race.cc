// The indexed viewport beside a binary search per pixel, in one module and over the same rows.

#include <emscripten/emscripten.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "core/import/load/loader.h"
#include "core/query/viewport.h"

namespace tracelane {
namespace {

struct PlainRow {
  std::vector<Picos> ends;
  std::vector<Picos> starts;
  std::vector<EventId> ids;
};

struct Race {
  std::optional<Loader> loader;
  ByteSink* sink = nullptr;
  std::unique_ptr<Trace> trace;
  std::vector<RowSelection> selection;
  std::vector<PlainRow> plainRows;
  Viewport viewport;
  std::vector<EventId> pixelIds;
} race;

}  // namespace

extern "C" {

// False once the file need not be fed again.
EMSCRIPTEN_KEEPALIVE bool startPass() {
  if (race.loader) {
    race.sink->finish();
  } else {
    race.loader.emplace(LoadOptions{{{"profile", 0, false}}});
  }
  const auto request = race.loader->nextFile();
  race.sink = request ? request->sink : nullptr;
  return request.has_value();
}

EMSCRIPTEN_KEEPALIVE char* reserve(size_t sizeBytes) { return race.sink->reserve(sizeBytes); }

EMSCRIPTEN_KEEPALIVE bool commit(size_t sizeBytes) {
  race.sink->commit(sizeBytes);
  return race.sink->wantsMore();
}

// Takes the first rows, up to this many, and gives how many there are.
EMSCRIPTEN_KEEPALIVE size_t chooseRows(size_t mostRows) {
  race.trace = race.loader->finish().trace;
  for (const Track& track : race.trace->tracks()) {
    if (track.kind != TrackKind::kSlices) continue;
    for (uint32_t row = 0; row < track.rows.size() && race.selection.size() < mostRows; ++row) {
      race.selection.push_back({track.id, row, 1});
      PlainRow& plain = race.plainRows.emplace_back();
      for (RowCursor cursor(race.trace->types, track, row); !cursor.atEnd();) {
        const Event event = cursor.take();
        plain.ends.push_back(event.end());
        plain.starts.push_back(event.start);
        plain.ids.push_back(event.id);
      }
    }
  }
  return race.selection.size();
}

EMSCRIPTEN_KEEPALIVE void viewByIndex(double startMs, double endMs, int pixels) {
  const BucketGrid grid({fromMillis(startMs), fromMillis(endMs)}, pixels);
  race.viewport.query(*race.trace, grid, race.selection);
}

// Finds only the first event of each pixel, which is less than the index gives.
EMSCRIPTEN_KEEPALIVE void viewBySearch(double startMs, double endMs, int pixels) {
  const Picos start = fromMillis(startMs);
  const Picos width = (fromMillis(endMs) - start) / pixels;
  race.pixelIds.clear();
  for (const PlainRow& row : race.plainRows) {
    for (Picos edge = start; edge < start + width * pixels; edge += width) {
      const auto at = static_cast<size_t>(std::upper_bound(row.ends.begin(), row.ends.end(), edge) -
                                          row.ends.begin());
      if (at < row.ends.size() && row.starts[at] < edge + width) {
        race.pixelIds.push_back(row.ids[at]);
      }
    }
  }
}

// Of the events a bucket wide that the last search met, how many the last indexed view lacks.
EMSCRIPTEN_KEEPALIVE int countMissed(double startMs, double endMs, int pixels) {
  const BucketGrid grid({fromMillis(startMs), fromMillis(endMs)}, pixels);
  const ViewSlices& view = race.viewport.slices;
  std::vector<EventId> shown(view.id.data(), view.id.data() + view.size);
  std::sort(shown.begin(), shown.end());
  return static_cast<int>(
      std::count_if(race.pixelIds.begin(), race.pixelIds.end(), [&](EventId id) {
        return race.trace->event(id).duration >= grid.width() &&
               !std::binary_search(shown.begin(), shown.end(), id);
      }));
}
}

}  // namespace tracelane
