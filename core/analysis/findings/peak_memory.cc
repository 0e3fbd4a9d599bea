#include "core/analysis/findings/advice.h"
#include "core/analysis/findings/finding_context.h"
#include "core/analysis/findings/finding_query.h"
#include "core/analysis/summaries/peak_blocks.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"
#include "core/model/memory/allocation.h"

namespace tracelane {
namespace {

constexpr size_t kOwnersShown = 3;

// The blocks of one op that are alive at the peak.
struct Holder {
  std::string_view op;
  double bytes = 0;
  EventId largest = kNoEvent;
  int64_t largestBytes = -1;
  // The ops as the file has them, as literals. Several may stand for none.
  std::vector<std::string> spellings;
};

std::vector<Holder> ownersAtPeak(const FindingContext& context, const Allocator& allocator) {
  KeyTable index;
  KeyTable spelt;
  size_t spellingCount = 0;
  std::vector<Holder> owners;
  for (const size_t sample : allocator.liveAt(allocator.peak)) {
    const Event event = context.trace.event(allocator.samples[sample].event);
    const Allocation allocation = describeAllocation(context.trace, context.roles, event);
    if (allocation.allocationBytes <= 0) continue;
    const std::string_view op = means(allocation.op, Meaning::kPlaceholderOp) ? "" : allocation.op;
    Holder& owner = itemFor(hashBytes(op), index, owners);
    owner.op = op;
    if (spelt.indexOf(hashBytes(allocation.op)) == spellingCount) {
      ++spellingCount;
      owner.spellings.push_back(sqlText(allocation.op));
    }
    owner.bytes += static_cast<double>(allocation.allocationBytes);
    if (allocation.allocationBytes <= owner.largestBytes) continue;
    owner.largestBytes = allocation.allocationBytes;
    owner.largest = event.id;
  }
  sortBy(owners, [](const Holder& owner) { return -owner.bytes; });
  return owners;
}

std::string heldSql(std::string_view condition) {
  return sentence("sum(total_bytes) FILTER (WHERE {})", {condition});
}

int64_t peakBytes(const Allocator& allocator) {
  return allocator.samples[allocator.peak].bytesInUse;
}

}  // namespace

void findPeakMemory(FindingContext& context) {
  if (context.find("out-of-memory") != nullptr || context.find("peak-memory") != nullptr) return;
  RunModel& model = context.model;
  const Allocator* fullest = nullptr;
  for (const HostId host : context.hostSet.hosts()) {
    for (const Allocator& allocator : model.allocators(host)) {
      if (fullest == nullptr || peakBytes(allocator) > peakBytes(*fullest)) fullest = &allocator;
    }
  }
  if (fullest == nullptr || peakBytes(*fullest) <= 0) return;

  const Trace& trace = context.trace;
  const Event peak = trace.event(fullest->samples[fullest->peak].event);
  const Track& track = trace.tracks()[trace.locate(peak.id).track];
  const Step* step = model.stepOf(track, peak);
  Finding& finding = context.add("peak-memory", step);
  finding.weight = Finding::Weight::kFact;
  finding.host = track.host;
  if (step == nullptr) finding.range = {peak.start, peak.end()};
  finding.events = {peak.id};

  const auto bytes = static_cast<double>(peakBytes(*fullest));
  finding.summary = sentence(
      "Memory in allocator {} peaks{} at {}{}",
      {quotedName(fullest->name),
       step != nullptr ? " in " + context.nameOf(*step) : context.onHost(track.host),
       bytesText(bytes), fullest->relative ? " above its level when the recording began" : ""});
  finding.figures = {
      Figure::bytes("Peak", bytes,
                    sentence("(SELECT peak_bytes FROM memory_peaks WHERE event = {})",
                             {std::to_string(peak.id)}))};
  // Without a device that is nearly full, there is nothing to win.
  const std::optional<int64_t> free = freeBytesAt(trace, fullest->samples[fullest->peak]);
  const bool knowsCapacity = static_cast<bool>(fieldOf(trace, peak, Field::kFreeBytes));
  if (knowsCapacity && 4 * static_cast<double>(*free) < bytes) finding.advice = kMemoryAdvice;

  const std::vector<Holder> owners = ownersAtPeak(context, *fullest);
  double earlier = bytes;
  for (size_t i = 0; i < owners.size(); ++i) {
    earlier -= owners[i].bytes;
    if (i >= kOwnersShown) continue;
    finding.figures.push_back(
        Figure::bytes(owners[i].op.empty() ? "Outside any op" : sentence("From {}", {owners[i].op}),
                      owners[i].bytes, heldSql("op " + sqlOneOf(owners[i].spellings))));
    if (owners[i].largest != peak.id) finding.events.push_back(owners[i].largest);
  }
  const double reserved = fieldOf(trace, peak, Field::kStackBytes).number().value_or(0);
  earlier -= reserved;
  if (reserved > 0)
    finding.figures.push_back(Figure::bytes("Reserved for programs", reserved,
                                            heldSql("event IS NULL AND region = 'stack'")));
  if (!owners.empty() && earlier > 0) {
    finding.figures.push_back(Figure::bytes("From before the recording", earlier,
                                            heldSql("event IS NULL AND region != 'stack'")));
  }
  if (finding.figures.size() > 1) {
    finding.from = sentence("peak_blocks WHERE {} AND allocator = {}",
                            {isOnHost(trace, track.host), sqlText(fullest->name)});
  }
  if (2 * reserved > bytes) {
    finding.summary += sentence(", of which {} is reserved for programs", {bytesText(reserved)});
  } else if (!owners.empty() && !owners[0].op.empty()) {
    finding.summary += sentence(", and the op that holds the most of it is {}, with {}",
                                {quotedName(owners[0].op), bytesText(owners[0].bytes)});
  }
  finding.summary += '.';
}

}  // namespace tracelane
