#include "core/analysis/summaries/collective_totals.h"

#include "core/base/ordering.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

// Without a kernel's result type, template arguments and parameters.
std::string bareName(std::string_view name) {
  for (const std::string_view prefix : {"void ", "(anonymous namespace)::"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return nameStem(name.substr(0, name.find_first_of("(<")));
}

// For each tally, the time of its calls in which their device did not compute.
std::vector<PicoSum> exposedTimes(HostSet& hostSet, HostId host) {
  const HostTallies& tallies = hostSet.tallies(host);
  const std::vector<CollectiveCall>& all = hostSet.model().tallies(host).collectives;
  const std::vector<Picos>& exposed = hostSet.model().account(host).exposed;
  KeyTable placeOfEvent;
  for (uint32_t i = 0; i < all.size(); ++i) placeOfEvent.add(all[i].event, i);
  std::vector<PicoSum> times(tallies.tallies.size());
  for (const CollectiveCall& call : tallies.collectives) {
    const uint32_t place = placeOfEvent.find(call.event);
    times[call.tally] +=
        static_cast<PicoSum>(place == KeyTable::kAbsent ? call.duration : exposed[place]);
  }
  return times;
}

CollectiveTotal describe(HostSet& hostSet, HostId host, const Tally& tally, PicoSum exposed) {
  const CollectiveDetails details =
      describeCollective(hostSet.model(), host, hostSet.tallies(host), tally);
  return {
      OpSums::of(tally),
      details.givenName.empty() ? bareName(hostSet.trace().name(tally.longest)) : details.givenName,
      details.group,
      details.groupSize,
      details.messageBytes,
      tally.onDevice ? tally.total - exposed : kUnknown,
      details.type};
}

}  // namespace

std::vector<CollectiveTotal> findCollectiveTotals(HostSet& hostSet) {
  bool onDevice = false;
  for (const HostId host : hostSet.hosts()) {
    const std::vector<CollectiveCall>& calls = hostSet.tallies(host).collectives;
    onDevice |= !calls.empty() && calls[0].device != kNoDevice;
    if (!calls.empty()) hostSet.model().account(host);
  }
  const Activity wanted = onDevice ? Activity::kCollective : Activity::kHostCollective;
  KeyTable index;
  std::vector<CollectiveTotal> rows;
  for (const HostId host : hostSet.hosts()) {
    if (hostSet.tallies(host).collectives.empty()) continue;
    const std::vector<PicoSum> exposed = exposedTimes(hostSet, host);
    for (size_t i = 0; i < exposed.size(); ++i) {
      const Tally& tally = hostSet.tallies(host).tallies[i];
      if (tally.activity != wanted) continue;
      CollectiveTotal row = describe(hostSet, host, tally, exposed[i]);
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
  if (type == collective::kAllReduce) return algorithmBytesPerSecond() * 2 * others;
  const bool exchanges = type == collective::kAllGather || type == collective::kReduceScatter ||
                         type == collective::kAllToAll;
  return algorithmBytesPerSecond() * (exchanges ? others : 1);
}

}  // namespace tracelane
