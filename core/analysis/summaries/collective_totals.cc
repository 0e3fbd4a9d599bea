#include "core/analysis/summaries/collective_totals.h"

#include "core/base/json_value.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/dialects/torch_cost.h"

namespace tracelane {
namespace {

// Old traces give only the first tensor's shape, on the op around the launch.
double firstInputBytes(const Trace& trace, const EventRef& op) {
  const auto dims = JsonValue::parse(fieldOf(trace, op, Field::kInputShapes).text());
  const auto types = JsonValue::parse(fieldOf(trace, op, Field::kInputTypes).text());
  if (!dims || !types || dims->items.empty() || types->items.empty()) return kUnknown;
  double bytes = torchElementBytes(types->items[0].text);
  for (const JsonValue& size : dims->items[0].items) bytes *= size.number().value_or(kUnknown);
  return bytes;
}

// Without a kernel's result type, template arguments and parameters.
std::string bareName(std::string_view name) {
  for (const std::string_view prefix : {"void ", "(anonymous namespace)::"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return nameStem(name.substr(0, name.find_first_of("(<")));
}

CollectiveTotal describe(HostSet& hostSet, HostId host, const Tally& tally) {
  const Trace& trace = hostSet.trace();
  const EventRef& op = tally.owner == kNoTally
                           ? tally.longest
                           : hostSet.model().measurements(host).tallies[tally.owner].longest;
  const auto arg = [&](Field field) {
    const ArgValue own = fieldOf(trace, tally.longest, field);
    return own ? own : fieldOf(trace, op, field);
  };
  const auto number = [&](Field field) { return arg(field).number().value_or(kUnknown); };
  CollectiveTotal collective{OpSums::of(tally), arg(Field::kCollectiveType).toString(),
                             arg(Field::kGroupName).toString(), number(Field::kGroupSize)};
  if (collective.name.empty()) collective.name = bareName(trace.name(tally.longest));
  collective.hidden = tally.onDevice ? tally.hidden : kUnknown;
  // For gathers and scatters, the size that counts is that of the whole.
  collective.messageBytes =
      std::fmax(number(Field::kInputElements), number(Field::kOutputElements)) *
      torchElementBytes(arg(Field::kElementType).text());
  if (std::isnan(collective.messageBytes)) collective.messageBytes = firstInputBytes(trace, op);
  if (!std::isnan(collective.messageBytes)) return collective;

  // XLA counts an operand and a result, which only for these are both the size of the message.
  if (means(collective.name, Meaning::kSameSizeCollective)) {
    const OpOrigin origin = hostSet.model().origins(host).of(tally.longest);
    collective.messageBytes = origin.instruction != nullptr && std::isnan(tally.bytes)
                                  ? origin.program->bytesAccessed(*origin.instruction) / 2
                                  : tally.bytes / collective.count / 2;
  }
  return collective;
}

}  // namespace

std::vector<CollectiveTotal> findCollectiveTotals(HostSet& hostSet) {
  // A device's collectives are the real ones: the host only queues them.
  const Activity wanted =
      hostSet.streamsHave(trait::kCollective) ? Activity::kCollective : Activity::kHostCollective;
  KeyTable index;
  std::vector<CollectiveTotal> rows;
  for (const HostId host : hostSet.hosts()) {
    for (const Tally& tally : hostSet.model().measurements(host).tallies) {
      if (tally.activity != wanted) continue;
      CollectiveTotal row = describe(hostSet, host, tally);
      const uint64_t size = std::isnan(row.messageBytes) ? 1 : load<uint64_t>(&row.messageBytes);
      const uint32_t at = index.indexOf(mixHash(hashBytes(row.name + '\n' + row.group), size));
      if (at == rows.size()) {
        rows.push_back(std::move(row));
      } else {
        rows[at].add(row);
        rows[at].hidden += row.hidden;
      }
    }
  }

  sortBy(rows, [](const CollectiveTotal& row) { return -row.total; });
  return rows;
}

double CollectiveTotal::busBytesPerSecond() const {
  const double others = (groupSize - 1) / groupSize;
  if (means(name, Meaning::kAllReduce)) return algorithmBytesPerSecond() * 2 * others;
  return algorithmBytesPerSecond() * (means(name, Meaning::kExchange) ? others : 1);
}

}  // namespace tracelane
