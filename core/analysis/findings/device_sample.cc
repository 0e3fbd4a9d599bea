#include "core/analysis/findings/device_sample.h"

#include <algorithm>

#include "core/analysis/findings/finding_query.h"
#include "core/dialects/owner_names.h"

namespace tracelane {
namespace {

std::vector<MeasuredStep> typicalSteps(const KindSummary& kind, HostId host) {
  constexpr size_t kMostSteps = 8;
  std::vector<MeasuredStep> steps;
  for (const SharedStep* shared : kind.middle) {
    for (const MeasuredStep& step : shared->ofHosts) {
      if (step.step->host == host && steps.size() < kMostSteps) steps.push_back(step);
    }
  }
  return steps;
}

}  // namespace

std::optional<HostId> DeviceSample::hostOf(const HostSet& allHosts) {
  for (const HostId host : allHosts.ranks()) {
    if (allHosts.roles().host(host).hasStreams) return host;
  }
  return {};
}

DeviceSample::DeviceSample(FindingContext& context, const Subject& sampled, HostId sampledHost)
    : subject(sampled),
      host(sampledHost),
      hardware(context.hostSet.hardware()),
      owners(context.model.owners(host)),
      context_(&context) {
  const StepChoice steps = subject.kind != nullptr
                               ? StepChoice::meanOf(typicalSteps(*subject.kind, host))
                               : StepChoice();
  deviceSteps_ = std::max(
      1.0, steps.divisor() * static_cast<double>(context.model.account(host).working.size()));
  costUses = findCostUses(context.hostSet, hardware, {&host, 1}, steps);
  const Trace& trace = context.trace;
  for (const DeviceWork& work : owners.work(host)) {
    if (!steps.has(host, work.step) || work.family == KernelFamily::kCollective) continue;
    if (work.family == KernelFamily::kCopy && !work.isKernel &&
        !isPageableCopy(trace.strings[work.name]))
      continue;
    const TrackId track = trace.locate(work.id).track;
    pieces.push_back(
        {work, trace.event(work.id), track, context.roles[trace.tracks()[track]].device});
  }
  measureOverlaps();
}

void DeviceSample::measureOverlaps() {
  Pieces order = unclaimed([](const Piece&) { return true; });
  sortBy(order, [](const Piece* piece) { return std::pair(piece->device, piece->event.start); });
  // Of the pieces so far, the one that ends last, and from when it has been alone.
  Piece* last = nullptr;
  Picos aloneFrom = 0;
  const auto settle = [&](Picos until) {
    if (last != nullptr)
      last->alone += std::max<Picos>(0, std::min(until, last->event.end()) - aloneFrom);
  };
  for (Piece* piece : order) {
    const bool isFirst = last == nullptr || last->device != piece->device;
    settle(isFirst ? kForever : piece->event.start);
    aloneFrom = isFirst ? piece->event.start
                        : std::max({aloneFrom, piece->event.start,
                                    std::min(last->event.end(), piece->event.end())});
    if (isFirst || piece->event.end() > last->event.end()) last = piece;
  }
  settle(kForever);
}

bool DeviceSample::deviceLimits() const {
  constexpr double kLeastCompute = 0.5;
  constexpr double kMostWaitForHost = 0.25;
  const TimeSplit& split = subject.split;
  return subject.shareOf(split.part(part::kCompute)) >= kLeastCompute &&
         subject.shareOf(split.part(part::kLaunch) + split.part(part::kIdle) +
                         split.reasons[reason::kLoader]) < kMostWaitForHost;
}

DeviceSample::Pieces DeviceSample::unclaimed(const std::function<bool(const Piece&)>& wanted) {
  Pieces found;
  for (Piece& piece : pieces) {
    if (!piece.isClaimed && wanted(piece)) found.push_back(&piece);
  }
  return found;
}

size_t DeviceSample::countPerStep(size_t count) const {
  return static_cast<size_t>(std::ceil(static_cast<double>(count) / deviceSteps_));
}

Picos DeviceSample::timeOf(const Pieces& some) const {
  PicoSum sum = 0;
  for (const Piece* piece : some) sum += static_cast<PicoSum>(piece->alone);
  return std::min(perStep(sum), subject.duration);
}

Finding& DeviceSample::report(std::string_view code, const Pieces& some, std::string_view condition,
                              std::optional<Picos> gain) {
  Finding& finding = context_->add(code, subject);
  if (gain) finding.cost = costOf(*gain, subject.count);
  const std::string timeSql =
      timeOf(some) < subject.duration
          ? "sum(alone_ms) / device_steps"
          : sentence("min(sum(alone_ms) / device_steps, (SELECT duration_ms FROM {}))",
                     {rowOf(subject)});
  finding.figures = {
      Figure::time("Device time", timeOf(some), timeSql),
      Figure::count("Kernels", countPerStep(some.size()), "ceil(1.0 * count(*) / device_steps)")};
  finding.from = sentence(
      "device_sample WHERE kind = {} AND {}{}",
      {sqlText(subject.kind != nullptr ? subject.kind->name : ""), condition, unclaimedSql_});
  unclaimedSql_ += sentence("\n  AND ({}) IS NOT TRUE", {condition});
  for (Piece* piece : some) piece->isClaimed = true;
  return finding;
}

std::string DeviceSample::placeOf(const Piece& piece) const {
  const Sites& sites = owners.sites();
  const Site& site = siteOf(piece);
  if (site.module != kNoPath) return " in " + quotedName(sites.modules.name(site.module));
  return site.source != kNoPath ? " at " + quotedName(sites.sources.name(site.source)) : "";
}

void DeviceSample::listKernels(Finding& finding, const Pieces& some,
                               const std::function<std::string(const Piece&)>& remark) const {
  constexpr size_t kMostListed = 3;
  KeyTable index;
  std::vector<Pieces> kernels;
  for (Piece* piece : some) itemFor(piece->work.name, index, kernels).push_back(piece);
  sortBy(kernels, [&](const Pieces& runs) { return -timeOf(runs); });
  kernels.resize(std::min(kernels.size(), kMostListed));
  const StringPool& strings = context_->trace.strings;
  for (const Pieces& runs : kernels) {
    const Piece& longest =
        **std::max_element(runs.begin(), runs.end(),
                           [](const Piece* a, const Piece* b) { return a->alone < b->alone; });
    const StringId op = siteOf(longest).op;
    const std::string origin =
        (op == kEmptyString || op == longest.work.name ? "" : " from " + quotedName(strings[op])) +
        placeOf(longest);
    const std::string about = origin + (remark ? remark(longest) : "");
    finding.evidence.push_back(sentence(
        "{} takes {} in {}{}{}.", {quotedName(strings[longest.work.name]), timeText(timeOf(runs)),
                                   countText(countPerStep(runs.size()), "run"),
                                   about.empty() ? "" : ", the longest", about}));
    finding.events.push_back(longest.event.id);
  }
}

}  // namespace tracelane
