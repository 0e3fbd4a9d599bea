#include <gmock/gmock.h>

#include <algorithm>

#include "core/base/numbers.h"
#include "proto/trace_events.pb.h"
#include "proto/xplane.pb.h"
#include "tests/core/support/inspect.h"
#include "tests/core/support/load.h"
#include "tests/core/support/random.h"

namespace tracelane {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr int64_t kUnixNs = 1'700'000'000'000'000'000;
constexpr std::initializer_list<int64_t> kIds = {0, 1, 127, 128, 20'000, int64_t{1} << 40, -5};

void fillStat(Random& random, int64_t id, proto::XStat& stat) {
  stat.set_metadata_id(id);
  switch (random.below(6)) {
    case 0:
      return stat.set_double_value(static_cast<double>(random.anyMagnitude(50)) / 8);
    case 1:
      return stat.set_uint64_value(random.bits() >> random.below(64));
    case 2:
      return stat.set_int64_value(random.anyMagnitude(62) * random.pick({1, -1}));
    case 3:
      return stat.set_str_value(std::string(static_cast<size_t>(random.anyMagnitude(8)), 's'));
    case 4:
      return stat.set_bytes_value(std::string(random.index(4), '\xff'));
    default:
      return stat.set_ref_value(static_cast<uint64_t>(random.pick(kIds)));
  }
}

void fillLine(Random& random, proto::XLine& line) {
  line.set_timestamp_ns(kUnixNs + random.anyMagnitude(30));
  for (int64_t left = 1 + random.anyMagnitude(9); left > 0; --left) {
    proto::XEvent& event = *line.add_events();
    event.set_metadata_id(random.pick(kIds));
    event.set_offset_ps(random.anyMagnitude(58) * (random.oneIn(30) ? -1 : 1));
    event.set_duration_ps(random.anyMagnitude(50));
    for (const int64_t id : kIds) {
      if (random.oneIn(4)) fillStat(random, id, *event.add_stats());
    }
  }
}

proto::XSpace randomSpace(uint64_t seed) {
  Random random(seed);
  proto::XSpace space;
  for (const std::string name : {"/host:CPU", "/device:TPU:0"}) {
    proto::XPlane& plane = *space.add_planes();
    plane.set_name(name);
    for (const int64_t id : kIds) {
      (*plane.mutable_stat_metadata())[id].set_name(name + " stat " + std::to_string(id));
      proto::XEventMetadata& metadata = (*plane.mutable_event_metadata())[id];
      metadata.set_name(name + " event " + std::to_string(id));
      if (random.oneIn(3)) metadata.set_display_name("label " + std::to_string(id));
      if (random.oneIn(3)) fillStat(random, random.pick(kIds), *metadata.add_stats());
    }
    for (int64_t left = 1 + random.below(4); left > 0; --left) {
      proto::XLine& line = *plane.add_lines();
      line.set_id(random.below(3));
      line.set_name(name + " line " + std::to_string(line.id()));
      fillLine(random, line);
    }
  }
  return space;
}

std::string spell(const proto::XPlane& plane, const proto::XStat& stat) {
  if (stat.has_ref_value()) {
    return plane.stat_metadata().at(static_cast<int64_t>(stat.ref_value())).name();
  }
  if (stat.has_uint64_value()) return std::to_string(stat.uint64_value());
  if (stat.has_int64_value()) return std::to_string(stat.int64_value());
  std::string text = stat.str_value() + stat.bytes_value();
  if (stat.has_double_value()) appendDouble(text, stat.double_value());
  return text;
}

PlainEvent toPlain(const proto::XPlane& plane, const proto::XLine& line, const proto::XEvent& event,
                   int64_t zeroNs) {
  const proto::XEventMetadata& metadata = plane.event_metadata().at(event.metadata_id());
  const Picos start = (line.timestamp_ns() - zeroNs) * kPicosPerNano + event.offset_ps();
  PlainEvent plain{metadata.name(), start, event.duration_ps(), {}, line.name()};
  if (!metadata.display_name().empty()) {
    plain.args["long_name"] = std::exchange(plain.name, metadata.display_name());
  }
  for (const auto* stats : {&metadata.stats(), &event.stats()}) {
    for (const proto::XStat& stat : *stats) {
      plain.args[plane.stat_metadata().at(stat.metadata_id()).name()] = spell(plane, stat);
    }
  }
  return plain;
}

std::vector<PlainEvent> eventsByGeneratedCode(const proto::XSpace& space) {
  std::vector<PlainEvent> events;
  for (const proto::XPlane& plane : space.planes()) {
    for (const proto::XLine& line : plane.lines()) {
      for (const proto::XEvent& event : line.events()) {
        events.push_back(toPlain(plane, line, event, kUnixNs));
      }
    }
  }
  std::sort(events.begin(), events.end());
  const Picos origin = events[0].start;
  for (PlainEvent& event : events) event.start -= origin;
  return events;
}

// One plane with one line, whose events are named "op" and last a microsecond.
struct SmallSpace {
  explicit SmallSpace(int eventCount, const char* planeName = "/host:CPU") {
    plane->set_name(planeName);
    (*plane->mutable_event_metadata())[1].set_name("op");
    for (int i = 0; i < eventCount; ++i) {
      proto::XEvent& event = *line->add_events();
      event.set_metadata_id(1);
      event.set_offset_ps(2 * kPicosPerMicro * i);
      event.set_duration_ps(kPicosPerMicro);
    }
  }
  [[nodiscard]] std::unique_ptr<Trace> load() const { return loadBytes(space.SerializeAsString()); }

  proto::XSpace space;
  proto::XPlane* plane = space.add_planes();
  proto::XLine* line = plane->add_lines();
};

TEST(XSpace, ReadsWhatGeneratedCodeReads) {
  for (uint64_t seed = 0; seed < 40; ++seed) {
    const proto::XSpace space = randomSpace(seed);
    const auto trace = loadBytes(space.SerializeAsString());
    const std::vector<PlainEvent> expected = eventsByGeneratedCode(space);
    ASSERT_EQ(plainEvents(*trace), expected) << "seed " << seed;
    ASSERT_EQ(trace->hosts[0].eventCount, expected.size());
    ASSERT_THAT(noteCodes(*trace), IsEmpty());
  }
}

TEST(XSpace, AnyChunkingGivesTheSameStore) {
  const std::string bytes =
      readFile("tests/fixtures/recorded/tf-keras-input-bound/host0.xplane.pb");
  const std::string whole = describe(*importInChunks(bytes, bytes.size()));
  for (const size_t chunkBytes : {1, 2, 7, 100, 4097}) {
    ASSERT_EQ(describe(*importInChunks(bytes, chunkBytes)), whole) << chunkBytes;
  }
}

TEST(XSpace, ACutKeepsEveryEventBeforeIt) {
  const std::string bytes = SmallSpace(60).space.SerializeAsString();
  SmallSpace nameless(60);
  nameless.plane->clear_event_metadata();
  uint64_t most = 0;
  for (size_t size = 30; size < bytes.size(); ++size) {
    const auto trace = loadBytes(bytes.substr(0, size));
    ASSERT_THAT(noteCodes(*trace), ElementsAre("cut-off", "names-missing")) << size;
    ASSERT_EQ(trace->notes.all()[0].offset, size);
    ASSERT_EQ(plainEvents(*trace)[0].name, "event #1");
    ASSERT_LE(std::exchange(most, trace->idCount()), trace->idCount());
    ASSERT_EQ(most == 60, size >= nameless.space.ByteSizeLong());
  }
  EXPECT_EQ(errorOf([&] { loadBytes(bytes.substr(0, 18)); }).code, "no-events");
}

TEST(XSpace, DamageCostsOnlyTheRestOfItsLine) {
  SmallSpace small(50);
  *small.plane->add_lines() = *small.line;
  small.plane->mutable_lines(1)->set_id(2);
  std::string bytes = small.space.SerializeAsString();
  bytes.replace(200, 30, 30, '\xff');
  const auto trace = loadBytes(bytes);
  EXPECT_THAT(noteCodes(*trace), ElementsAre("damaged-data"));
  ASSERT_EQ(trace->tracks().size(), 2);
  EXPECT_GT(trace->tracks()[0].eventCount, 10);
  EXPECT_EQ(trace->tracks()[1].eventCount, 50);
}

TEST(XSpace, ItsOwnErrorsAndWarningsBecomeNotes) {
  SmallSpace small(1);
  small.space.add_errors("CUPTI would not start");
  small.space.add_warnings("Too many events");
  const auto trace = small.load();
  ASSERT_THAT(noteCodes(*trace), ElementsAre("profiler-error", "profiler-warning"));
  EXPECT_THAT(trace->notes.all()[0].message(), HasSubstr("CUPTI would not start"));
}

TEST(XSpace, OddEventsAreKeptWithTheirOriginalValues) {
  SmallSpace small(3);
  small.line->mutable_events(1)->set_duration_ps(-4);
  small.line->mutable_events(2)->set_num_occurrences(9);
  const auto trace = small.load();
  EXPECT_THAT(noteCodes(*trace), ElementsAre("bad-duration", "aggregates"));
  const std::vector<PlainEvent> events = plainEvents(*trace);
  ASSERT_EQ(events.size(), 3);
  EXPECT_EQ(events[0].args.at("num_occurrences"), "9");
  EXPECT_EQ(events[2].args.at("original_duration_ps"), "-4");
}

TEST(XSpace, ALineAtTimeZeroDoesNotStretchTheTrace) {
  SmallSpace small(5);
  *small.plane->add_lines() = *small.line;
  small.line->set_id(2);
  small.line->set_timestamp_ns(kUnixNs);
  const auto trace = small.load();
  EXPECT_THAT(noteCodes(*trace), ElementsAre("stray-time"));
  EXPECT_EQ(trace->duration(), 9 * kPicosPerMicro);
  EXPECT_EQ(trace->idCount(), 10);
}

TEST(XSpace, SaysWhyThereAreNoEvents) {
  EXPECT_THAT(noteCodes(*SmallSpace(0).load()), ElementsAre("no-events"));
  SmallSpace hostOnly(2);
  hostOnly.space.add_planes()->set_name("/device:GPU:0");
  EXPECT_THAT(noteCodes(*hostOnly.load()), ElementsAre("no-device-events"));
}

TEST(LegacyTrace, ReadsDevicesResourcesAndArguments) {
  proto::LegacyTrace legacy;
  proto::Device& device = (*legacy.mutable_devices())[3];
  device.set_name("/device:GPU:0");
  device.set_device_id(3);
  (*device.mutable_resources())[7].set_name("Stream #7");
  for (const uint64_t startPs : {900, 100}) {
    proto::TraceEvent& event = *legacy.add_trace_events();
    event.set_device_id(3);
    event.set_resource_id(7);
    event.set_name("gemm");
    event.set_timestamp_ps(startPs);
    event.set_duration_ps(50);
    event.add_args()->set_key("shape");
    event.mutable_args(0)->set_value("8x8");
  }
  const std::string bytes = legacy.SerializeAsString();
  const auto trace = loadBytes(bytes);
  EXPECT_EQ(trace->hosts[0].format, format::kLegacyTrace);
  EXPECT_EQ(trace->processes[0].kind, ProcessKind::kGpu);
  EXPECT_THAT(plainEvents(*trace),
              ElementsAre(PlainEvent{"gemm", 0, 50, {{"shape", "8x8"}}, "Stream #7"},
                          PlainEvent{"gemm", 800, 50, {{"shape", "8x8"}}, "Stream #7"}));

  const auto cut = loadBytes(bytes.substr(0, bytes.size() - 3));
  EXPECT_EQ(cut->idCount(), 1);
  EXPECT_THAT(noteCodes(*cut), Contains("cut-off"));
}

}  // namespace
}  // namespace tracelane
