#include "core/query/viewport.h"

#include <gtest/gtest.h>

#include <map>

#include "tests/core/query/random_trace.h"

namespace tracelane {
namespace {

struct ScannedBucket {
  Event longest;
  uint32_t count = 0;
  Picos covered = 0;
};

// The oracle: every event of the row, one by one.
std::vector<ScannedBucket> scanRow(const std::vector<Event>& events, TimeRange window,
                                   Picos width) {
  std::vector<ScannedBucket> result;
  std::map<Picos, ScannedBucket> byEdge;
  for (const Event& event : events) {
    if (event.start < window.start && event.end() > window.start)
      result.push_back({event, 1, width});
    if (event.start < window.start || event.start >= window.end) continue;
    ScannedBucket& bucket = byEdge[event.start - (event.start - window.start) % width];
    if (bucket.count++ == 0 || event.duration > bucket.longest.duration) bucket.longest = event;
  }
  for (const Event& event : events) {
    for (auto at = byEdge.upper_bound(event.start - width);
         at != byEdge.end() && at->first < event.end(); ++at) {
      at->second.covered +=
          std::min(event.end(), at->first + width) - std::max(event.start, at->first);
    }
  }
  for (const auto& entry : byEdge) result.push_back(entry.second);
  return result;
}

TimeRange windowOf(const Track& track, const BucketGrid& grid) {
  const TimeRange own = grid.snappedFor(track);
  return {own.start + track.shift, own.end + track.shift};
}

void expectRowAsScanned(const Trace& trace, const BucketGrid& grid, const ViewSlices& view,
                        size_t entry) {
  const Track& track = trace.tracks()[view.rows.track[entry]];
  const std::vector<ScannedBucket> expected =
      scanRow(eventsOfRow(trace, track, view.rows.row[entry]), windowOf(track, grid), grid.width());
  size_t at = view.rows.first[entry];
  ASSERT_EQ(view.rows.first[entry + 1] - at, expected.size());
  for (const ScannedBucket& bucket : expected) {
    ASSERT_EQ(view.id[at], bucket.longest.id);
    ASSERT_EQ(trace.strings[view.name[at]], trace.name(bucket.longest));
    ASSERT_EQ(fromMillis(view.startMs[at]), bucket.longest.start);
    ASSERT_EQ(fromMillis(view.durationMs[at]), bucket.longest.duration);
    ASSERT_EQ(view.count[at], bucket.count);
    ASSERT_NEAR(view.busy[at++],
                static_cast<double>(bucket.covered) / static_cast<double>(grid.width()), 1e-5);
  }
}

void expectSeriesAsScanned(const Trace& trace, const BucketGrid& grid, const ViewCounters& view,
                           size_t entry) {
  const Track& track = trace.tracks()[view.rows.track[entry]];
  const std::string_view key = trace.strings[track.series[view.rows.row[entry]].name()];
  const TimeRange window = windowOf(track, grid);
  std::map<Picos, std::vector<double>> byBucket;
  for (const Event& event : eventsOfRow(trace, track, 0)) {
    const double value = trace.arg(event, key).number().value_or(0);
    if (event.start < window.start) {
      byBucket[-1] = {value};
    } else if (event.start < window.end) {
      byBucket[(event.start - window.start) / grid.width()].push_back(value);
    }
  }
  size_t at = view.rows.first[entry];
  ASSERT_EQ(view.rows.first[entry + 1] - at, byBucket.size());
  for (const auto& [bucket, values] : byBucket) {
    ASSERT_EQ(view.min[at], *std::min_element(values.begin(), values.end()));
    ASSERT_EQ(view.max[at], *std::max_element(values.begin(), values.end()));
    ASSERT_EQ(view.last[at++], values.back());
  }
}

Viewport viewOfAll(const Trace& trace, const BucketGrid& grid) {
  std::vector<RowSelection> all;
  for (const Track& track : trace.tracks()) all.push_back({track.id});
  Viewport viewport;
  viewport.query(trace, grid, all);
  return viewport;
}

TEST(Viewport, AgreesWithAPlainScan) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    Random random(seed);
    const auto trace = randomTrace(random, seed < 4 ? 12'000 : 400);
    for (int round = 0; round < 10 && !HasFailure(); ++round) {
      SCOPED_TRACE("seed " + std::to_string(seed) + ", round " + std::to_string(round));
      const BucketGrid grid(randomRange(random, *trace),
                            static_cast<double>(1 + random.anyMagnitude(12)));
      const Viewport view = viewOfAll(*trace, grid);
      for (size_t entry = 0; entry < view.slices.rows.track.size(); ++entry) {
        expectRowAsScanned(*trace, grid, view.slices, entry);
      }
      ASSERT_EQ(view.counters.rows.track.size(), 2);
      expectSeriesAsScanned(*trace, grid, view.counters, 0);
      expectSeriesAsScanned(*trace, grid, view.counters, 1);
    }
  }
}

TEST(Viewport, ShowsEverythingTwoPixelsWide) {
  constexpr Picos kPixels = 300;
  Random random(1);
  const auto trace = randomTrace(random, 3000);
  size_t wideCount = 0;
  for (int round = 0; round < 20; ++round) {
    const TimeRange range = randomRange(random, *trace);
    const ViewSlices view = viewOfAll(*trace, {range, kPixels}).slices;
    const auto shownEnd = view.id.begin() + static_cast<ptrdiff_t>(view.size);
    for (EventId id = 0; id < trace->idCount(); ++id) {
      const Event event = trace->event(id);
      if (event.duration * kPixels < 2 * range.duration() || event.start > range.end ||
          event.end() <= range.start) {
        continue;
      }
      ASSERT_NE(std::find(view.id.begin(), shownEnd, id), shownEnd);
      ++wideCount;
    }
  }
  EXPECT_GT(wideCount, 100);
}

TEST(Viewport, PanningKeepsTheEdgesOfBuckets) {
  Random random(2);
  const auto trace = randomTrace(random, 100);
  const Track& track = trace->tracks()[0];
  const BucketGrid first({0, 1'000'000}, 777);
  for (int round = 0; round < 100; ++round) {
    const Picos pan = random.anyMagnitude(40) - 5000;
    const BucketGrid panned({pan, pan + 1'000'000}, 777);
    ASSERT_EQ(panned.width(), first.width());
    ASSERT_EQ((panned.snappedFor(track).start - first.snappedFor(track).start) % first.width(), 0);
  }
}

}  // namespace
}  // namespace tracelane
