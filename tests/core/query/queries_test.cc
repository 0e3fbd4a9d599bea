// Layout, search and statistics, each against a plain reading of the events.

#include <gtest/gtest.h>

#include <map>
#include <numeric>

#include "core/base/text.h"
#include "core/query/distribution.h"
#include "core/query/flame_graph.h"
#include "core/query/neighbours.h"
#include "core/query/search.h"
#include "core/query/statistics.h"
#include "tests/core/query/random_trace.h"

namespace tracelane {
namespace {

struct Member {
  Event event;
  std::optional<EventId> parent;
  Picos self = 0;
  // Its end, or that of an ancestor which it overruns.
  Picos reach = 0;
};

// A track's events in time order. The parent is the latest earlier event that contains it.
std::vector<Member> membersOf(const Trace& trace, const Track& track) {
  std::vector<Member> members;
  std::vector<Picos> coveredUntil;
  for (TrackCursor cursor(trace.types, track); cursor.next();) {
    const Event& event = cursor.event();
    size_t after = members.size();
    while (after > 0 && !event.liesBefore(members[after - 1].reach)) --after;
    members.push_back({event, {}, event.duration, event.end()});
    coveredUntil.push_back(event.start);
    if (after == 0) continue;
    members.back().parent = members[after - 1].event.id;
    Picos& until = coveredUntil[after - 1];
    const Picos end = std::min(event.end(), members[after - 1].event.end());
    members.back().reach = std::min(event.end(), members[after - 1].reach);
    members[after - 1].self -= std::max<Picos>(0, end - std::max(until, event.start));
    until = std::max(until, end);
  }
  return members;
}

std::map<std::string_view, std::vector<Member>> membersByName(const Trace& trace, TimeRange range) {
  std::map<std::string_view, std::vector<Member>> byName;
  for (const Track& track : trace.tracks()) {
    if (track.kind != TrackKind::kSlices) continue;
    for (const Member& member : membersOf(trace, track)) {
      if (!range.meets(member.event.start, member.event.end())) continue;
      byName[trace.name(member.event)].push_back(member);
    }
  }
  return byName;
}

class Queries : public testing::TestWithParam<uint64_t> {
 protected:
  Random random{GetParam()};
  std::unique_ptr<Trace> trace = randomTrace(random, 900);
  Scope scope{GetParam() % 3 == 0 ? TimeRange() : randomRange(random, *trace)};
};
INSTANTIATE_TEST_SUITE_P(Seeds, Queries, testing::Range<uint64_t>(0, 12));

// More late events than one run holds, with many ties, and a run from elsewhere among them.
TEST(TrackBuilder, RunsMergeAsOneStableSortWould) {
  Trace trace;
  TypeEncoder encoder(trace.types);
  TrackBuilder builder(trace.types);
  TrackBuilder elsewhere(trace.types);
  std::vector<std::pair<Picos, uint64_t>> expected;
  for (uint64_t i = 0; i < 300'000; ++i) {
    const auto start = static_cast<Picos>(i * 7919 % 100'003);
    const RawArg order{{kEmptyString, ArgKind::kUint}, i};
    (i / 1000 == 150 ? elsewhere : builder).add(start, 1, {}, {&order, 1}, encoder);
    if (i == 150'999) builder.addRun(std::exchange(elsewhere, TrackBuilder(trace.types)).finish());
    expected.emplace_back(start, i);
  }
  std::sort(expected.begin(), expected.end());
  const Track track = std::move(builder).finish();
  std::vector<std::pair<Picos, uint64_t>> found;
  for (TrackCursor cursor(trace.types, track); cursor.next();) {
    const Event& event = cursor.event();
    found.emplace_back(event.start, argBits(event, trace.types[event.type].fields[0]));
  }
  EXPECT_TRUE(found == expected);
}

TEST_P(Queries, NoEventIsDroppedOrOverlapsAnotherOfItsRow) {
  size_t count = 0;
  for (const Track& track : trace->tracks()) {
    for (uint32_t row = 0; row < track.rows.size(); ++row) {
      Picos end = 0;
      for (const Event& event : eventsOfRow(*trace, track, row)) {
        ASSERT_GE(event.start, std::exchange(end, event.end()));
        ++count;
      }
    }
  }
  EXPECT_EQ(count, 900);
}

TEST_P(Queries, DetailsNameTheParentAndTheSelfTime) {
  for (const auto& [name, members] : membersByName(*trace, {})) {
    for (const Member& member : members) {
      ASSERT_EQ(parentOf(*trace, member.event.id), member.parent);
      ASSERT_EQ(selfTimeOf(*trace, member.event.id), member.self);
      if (member.event.duration < 2) continue;
      const EventPlace place = trace->locate(member.event.id);
      ASSERT_EQ(eventAt(*trace, trace->tracks()[place.track], place.row, member.event.start + 1, 0),
                member.event.id);
    }
  }
}

TEST_P(Queries, StatisticsAreExact) {
  const auto expected = membersByName(*trace, scope.range);
  const std::vector<NameStatistics> found = statistics(*trace, scope);
  const std::vector<FlameNode> flames = flameGraph(*trace, scope);
  ASSERT_EQ(found.size(), expected.size());
  for (const NameStatistics& name : found) {
    std::vector<Picos> durations;
    Picos self = 0;
    for (const Member& member : expected.at(trace->strings[name.name])) {
      durations.push_back(member.event.duration);
      self += member.self;
    }
    std::sort(durations.begin(), durations.end());
    ASSERT_EQ(name.count, durations.size());
    EXPECT_EQ(name.totalPs, std::accumulate(durations.begin(), durations.end(), Picos{0}));
    EXPECT_EQ(name.selfPs, self);
    EXPECT_EQ(name.min, durations.front());
    EXPECT_EQ(name.max, durations.back());
    for (size_t i = 0; i < kPercentiles.size(); ++i) {
      EXPECT_EQ(name.percentiles[i],
                durations[(durations.size() * kPercentiles[i] + 99) / 100 - 1]);
    }

    double flameSelfPs = 0;
    for (const FlameNode& node : flames) flameSelfPs += node.name == name.name ? node.selfPs : 0;
    EXPECT_EQ(flameSelfPs, self);
    const Distribution spread = distribution(*trace, trace->strings[name.name], scope);
    EXPECT_EQ(spread.count, name.count);
    EXPECT_EQ(trace->event(spread.slowest.at(0)).duration, name.max);
  }
}

TEST_P(Queries, SearchCountsEveryHitAndPagesInTimeOrder) {
  std::vector<std::pair<Picos, EventId>> expected;
  for (const auto& [name, members] : membersByName(*trace, scope.range)) {
    if (!contains(name, "Gemm")) continue;
    for (const Member& member : members) expected.emplace_back(member.event.start, member.event.id);
  }
  std::sort(expected.begin(), expected.end());
  std::vector<std::pair<Picos, EventId>> paged;
  for (uint32_t offset = 0; offset <= expected.size(); offset += 25) {
    const SearchResult page = search(*trace, "gEM", {scope, offset, 25, 10});
    ASSERT_EQ(page.total, expected.size());
    ASSERT_EQ(std::accumulate(page.density.begin(), page.density.end(), size_t{0}), page.total);
    for (const EventId id : page.hits) paged.emplace_back(trace->event(id).start, id);
  }
  EXPECT_EQ(paged, expected);
}

}  // namespace
}  // namespace tracelane
