// Memory that grows from step to step, and memory that ran out.

#include <algorithm>

#include "core/analysis/findings/advice.h"
#include "core/analysis/findings/call_site.h"
#include "core/analysis/findings/finding_context.h"
#include "core/analysis/findings/finding_query.h"
#include "core/analysis/summaries/live_memory.h"
#include "core/model/memory/allocation.h"
#include "core/model/memory/memory_maps.h"

namespace tracelane {
namespace {

constexpr size_t kLeastSteps = 4;
// Of what is held at the end. Growth of a few logged scalars would never fill anything.
constexpr double kLeastGrowthShare = 0.01;
constexpr double kLeastGrowthBytes = 1 << 20;

struct Growth {
  const Allocator* allocator = nullptr;
  HostId host = 0;
  double bytesPerStep = 0;
  double firstBytes = 0;
  double lastBytes = 0;
  // The samples of the steps that were compared.
  size_t fromSample = 0;
  size_t toSample = 0;
  size_t steps = 0;
};

// What is in use as each step of one kind starts comes back to one level, unless something is kept.
Growth measureGrowth(const Trace& trace, const Allocator& allocator,
                     const std::vector<const Step*>& steps) {
  const std::vector<MemorySample>& samples = allocator.samples;
  std::vector<size_t> places;
  std::vector<double> levels;
  for (const Step* step : steps) {
    const Picos time = step->span.start - trace.hosts[step->host].clock.offset;
    const auto after = std::partition_point(
        samples.begin(), samples.end(),
        [&](const MemorySample& sample) { return sample.sinceHostStart < time; });
    if (after == samples.begin()) continue;
    places.push_back(static_cast<size_t>(after - samples.begin()));
    levels.push_back(static_cast<double>(after[-1].bytesInUse));
  }
  if (levels.size() < kLeastSteps) return {};
  // A cycle of kinds rises and falls, so each quarter of the run is taken at its lowest.
  std::vector<double> floors(kLeastSteps, INFINITY);
  for (size_t i = 0; i < levels.size(); ++i)
    floors[i * kLeastSteps / levels.size()] =
        std::min(floors[i * kLeastSteps / levels.size()], levels[i]);
  const double rise = floors.back() - floors[0];
  if (rise < std::max(kLeastGrowthBytes, kLeastGrowthShare * floors.back())) return {};
  for (size_t i = 1; i < floors.size(); ++i) {
    if (floors[i] - floors[i - 1] < rise / 8) return {};
  }
  const size_t stepCount = static_cast<size_t>(steps.back() - steps[steps.size() - levels.size()]);
  return {
      &allocator,    steps[0]->host, (levels.back() - levels[0]) / static_cast<double>(stepCount),
      levels[0],     levels.back(),  places[0],
      places.back(), stepCount};
}

// Where most of the blocks that are made in those steps, and never freed, come from.
void showKeeper(FindingContext& context, Finding& finding, const Growth& growth) {
  constexpr size_t kMostBlocksTraced = 2000;
  const std::vector<MemorySample>& samples = growth.allocator->samples;
  std::vector<size_t> kept = growth.allocator->liveAt(samples.size() - 1, growth.fromSample);
  std::erase_if(kept, [&](size_t sample) { return sample >= growth.toSample; });
  const auto bytesOf = [&](size_t sample) {
    return samples[sample].bytesInUse - samples[sample - 1].bytesInUse;
  };
  sortBy(kept, [&](size_t sample) { return -bytesOf(sample); });
  kept.resize(std::min(kept.size(), kMostBlocksTraced));

  struct Keeper {
    CallSite site;
    EventId block = kNoEvent;
    double bytes = 0;
  };
  KeyTable index;
  std::vector<Keeper> keepers;
  for (const size_t sample : kept) {
    const CallSite site = callSiteOf(context.model, samples[sample].event);
    uint64_t key = 0;
    for (const std::optional<EventRef>& event : {site.annotation, site.userFrame})
      key = mixHash(key, event ? context.roles[*event].label : 0);
    Keeper& keeper = itemFor(key, index, keepers);
    keeper = {site, samples[sample].event, keeper.bytes + static_cast<double>(bytesOf(sample))};
  }
  if (keepers.empty()) return;
  const Keeper& most =
      *std::max_element(keepers.begin(), keepers.end(),
                        [](const Keeper& a, const Keeper& b) { return a.bytes < b.bytes; });
  const std::string_view op =
      describeAllocation(context.trace, context.roles, context.trace.event(most.block)).op;
  std::string origin = op.empty() ? "" : " by " + quotedName(op);
  for (const std::optional<EventRef>& event : {most.site.annotation, most.site.userFrame}) {
    if (!event) continue;
    origin += " in " + quotedName(context.trace.name(*event));
    finding.events.push_back(event->id);
  }
  finding.events.push_back(most.block);
  if (!origin.empty())
    finding.summary +=
        sentence(": {} that is allocated{} is never freed", {bytesText(most.bytes), origin});
}

// Says why a snapshot's request did not fit, and gives whether the memory was fragmented.
std::optional<bool> explainFailure(FindingContext& context, Finding& finding, HostId host) {
  const EventId event = finding.events[0];
  if (!fieldOf(context.trace, context.trace.event(event), Field::kDeviceFreeBytes)) return {};
  const StackFacts facts =
      readStack(fieldOf(context.trace, context.trace.event(event), Field::kAllocationStack).text());
  for (const std::string_view place : {facts.op, facts.source}) {
    if (!place.empty()) finding.evidence.push_back(sentence("It was in {}.", {quotedName(place)}));
  }
  for (const Allocator& allocator : context.model.allocators(host)) {
    const MemoryMap& map = mapOf(context.hostSet, host, allocator);
    if (map.failures.empty() || map.failures[0].event != event) continue;
    const FailureCause cause = causeOf(context.trace, map, map.failures[0]);
    finding.evidence.insert(finding.evidence.begin(), cause.why);
    return cause.isFragmented;
  }
  return {};
}

}  // namespace

void findMemoryGrowth(FindingContext& context) {
  // A server's cache grows with its requests.
  if (context.kinds.empty() || context.kinds[0].example->size.requests) return;
  const KindSummary& kind = *std::max_element(
      context.kinds.begin(), context.kinds.end(),
      [](const KindSummary& a, const KindSummary& b) { return a.count < b.count; });
  std::vector<std::vector<const Step*>> ofHosts(context.trace.hosts.size());
  for (const SharedStep* shared : kind.steps) {
    for (const MeasuredStep& ref : shared->ofHosts) ofHosts[ref.step->host].push_back(ref.step);
  }
  Growth worst;
  for (const HostId host : context.ranks) {
    sortBy(ofHosts[host], [](const Step* step) { return step->span.start; });
    for (const Allocator& allocator : context.model.allocators(host)) {
      const Growth growth = measureGrowth(context.trace, allocator, ofHosts[host]);
      if (growth.bytesPerStep > worst.bytesPerStep) worst = growth;
    }
  }
  if (worst.allocator == nullptr) return;

  Finding& finding = context.add("memory-growth");
  finding.host = worst.host;
  finding.range = {ofHosts[worst.host][0]->span.start, ofHosts[worst.host].back()->span.end};
  finding.summary = sentence(
      "Memory in allocator {}{} grows by {} a step, from {} to {}",
      {quotedName(worst.allocator->name), context.onHost(worst.host), bytesText(worst.bytesPerStep),
       bytesText(worst.firstBytes), bytesText(worst.lastBytes)});
  showKeeper(context, finding, worst);
  finding.summary += '.';
  finding.figures = {Figure::bytes("Growth per step", worst.bytesPerStep,
                                   "1.0 * (b.used_bytes - a.used_bytes) / (b.place - a.place)"),
                     Figure::count("Steps", worst.steps, "b.place - a.place")};
  const Step* last = ofHosts[worst.host].back();
  finding.from = sentence(
      "step_memory a JOIN step_memory b USING (allocator)\n"
      "WHERE allocator = {} AND a.event = {} AND b.event = {}",
      {sqlText(worst.allocator->name), std::to_string((last - worst.steps)->event),
       std::to_string(last->event)});
  finding.advice = kLeakAdvice;
}

void findMemoryFailures(FindingContext& context) {
  const Trace& trace = context.trace;
  std::vector<EventRef> failures;
  for (const Track& track : trace.tracks()) {
    if (!context.roles.covers(track)) continue;
    forEachWith(trace, context.roles, track, trait::kOutOfMemory,
                [&](const Event& event) { failures.emplace_back(event); });
  }
  if (failures.empty()) return;
  sortBy(failures, [](const EventRef& event) { return event.start; });
  const Event first = trace.event(failures[0].id);
  const Track& track = trace.tracks()[trace.locate(first.id).track];
  const Step* step = context.model.stepOf(track, first);
  const auto bytes = [&](Field field) {
    return static_cast<double>(std::abs(boundedBytes(fieldOf(trace, first, field))));
  };
  const double wanted = bytes(Field::kBytesChange);
  const double used = bytes(Field::kBytesInUse);
  const double pool = bytes(Field::kPoolBytes);

  Finding& finding = context.add("out-of-memory", step);
  finding.weight = Finding::Weight::kFailure;
  finding.host = track.host;
  if (step == nullptr) finding.range = {first.start, first.end()};
  finding.summary = sentence(
      "The job ran out of memory{}{}: it asked for {} with {} in use.",
      {step != nullptr ? " in " + context.nameOf(*step) : context.onHost(track.host),
       failures.size() > 1 ? sentence(" (the first of {} times)", {std::to_string(failures.size())})
                           : "",
       bytesText(wanted), bytesText(used)});
  const auto figureOf = [&](std::string label, Field field) {
    const ArgField* found = findField(trace, first.type, field);
    return Figure::bytes(
        std::move(label), bytes(field),
        found == nullptr
            ? "0"
            : sentence("abs(args ->> {})",
                       {sqlText(sentence("$.\"{}\"", {trace.strings[found->tag.key]}))}));
  };
  finding.figures = {figureOf("Requested", Field::kBytesChange),
                     figureOf("In use", Field::kBytesInUse),
                     figureOf("Reserved", Field::kPoolBytes)};
  finding.from = "events WHERE id = " + std::to_string(first.id);
  finding.events = {first.id};
  const CallSite site = callSiteOf(context.model, first.id);
  for (const std::optional<EventRef>& event : {site.op, site.userFrame}) {
    if (!event) continue;
    finding.evidence.push_back(sentence("It was in {}.", {quotedName(trace.name(*event))}));
    finding.events.push_back(event->id);
  }
  const bool isFragmented =
      explainFailure(context, finding, track.host).value_or(pool - used >= wanted);
  finding.advice =
      isFragmented
          ? "Enough was free, but in pieces. Try PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True."
          : kMemoryAdvice;
}

}  // namespace tracelane
