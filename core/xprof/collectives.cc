#include "core/base/json_value.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/model/ops/torch_cost.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

struct Collective : OpSums {
  std::string name;
  std::string group;
  double groupSize = kUnknown;
  double messageBytes = kUnknown;
  double hiddenUs = 0;
};

// Old traces give only the first tensor's shape, on the op around the launch.
double firstInputBytes(const Trace& trace, const Event& op) {
  const auto dims = JsonValue::parse(inputDims(trace, op));
  const auto types = JsonValue::parse(trace.arg(op, "Input type").text());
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

Collective describe(HostSet& hostSet, HostId host, const Tally& tally) {
  const Trace& trace = hostSet.trace();
  const Event& op = tally.owner == kNoTally
                        ? tally.longest
                        : hostSet.model().measurements(host).tallies[tally.owner].longest;
  const auto arg = [&](std::string_view key) {
    const ArgValue own = trace.arg(tally.longest, key);
    return own ? own : trace.arg(op, key);
  };
  const auto number = [&](std::string_view key) { return arg(key).number().value_or(kUnknown); };
  Collective collective{OpSums::of(tally), arg("Collective name").toString(),
                        arg("Process Group Name").toString(), number("Group size")};
  if (collective.name.empty()) collective.name = bareName(trace.name(tally.longest));
  collective.hiddenUs = tally.onDevice ? toMicros(tally.hidden) : kUnknown;
  // For gathers and scatters, the size that counts is that of the whole.
  collective.messageBytes = std::fmax(number("In msg nelems"), number("Out msg nelems")) *
                            torchElementBytes(arg("dtype").text());
  if (std::isnan(collective.messageBytes)) collective.messageBytes = firstInputBytes(trace, op);
  if (!std::isnan(collective.messageBytes)) return collective;

  // XLA counts an operand and a result, which only for these are both the size of the message.
  if (containsAny(spacedWords(collective.name), " all reduce | all to all | permute | psum ")) {
    const OpOrigin origin = hostSet.model().origins(host).of(tally.longest);
    collective.messageBytes = origin.instruction != nullptr && std::isnan(tally.bytes)
                                  ? origin.program->bytesAccessed(*origin.instruction) / 2
                                  : tally.bytes / collective.count / 2;
  }
  return collective;
}

// How many times each byte of the message crosses one link, as NCCL's own tests count it.
double linkFactor(const Collective& collective) {
  const std::string name = foldCase(collective.name);
  const double others = (collective.groupSize - 1) / collective.groupSize;
  if (containsAny(name, "allreduce|all_reduce|all-reduce")) return 2 * others;
  return containsAny(name, "gather|scatter|all") ? others : 1;
}

Report run(HostSet& hostSet, const ToolOptions&) {
  // A device's collectives are the real ones: the host only queues them.
  const Activity wanted =
      hostSet.streamsHave(trait::kCollective) ? Activity::kCollective : Activity::kHostCollective;
  KeyTable index;
  std::vector<Collective> rows;
  for (const HostId host : hostSet.hosts()) {
    for (const Tally& tally : hostSet.model().measurements(host).tallies) {
      if (tally.activity != wanted) continue;
      Collective row = describe(hostSet, host, tally);
      const uint64_t size = std::isnan(row.messageBytes) ? 1 : load<uint64_t>(&row.messageBytes);
      const uint32_t at = index.indexOf(mixHash(hashBytes(row.name + '\n' + row.group), size));
      if (at == rows.size()) {
        rows.push_back(std::move(row));
      } else {
        rows[at].add(row);
        rows[at].hiddenUs += row.hiddenUs;
      }
    }
  }

  Table table("Collectives",
              "rank|Rank\ncollective|Collective|s\nprocess_group|Process group|s\n"
              "group_size|Group size\nmessage_bytes|Message size (bytes)\noccurrences|Occurrences\n"
              "total_time_us|Total time (us)\navg_time_us|Avg. time (us)\n"
              "algorithm_bandwidth|Algorithm bandwidth (GB/s)\nbus_bandwidth|Bus bandwidth (GB/s)\n"
              "hidden_time_us|Hidden by compute (us)\nexposed_time_us|Exposed (us)\n"
              "hidden_percent|Hidden (%)");
  for (const uint32_t at : sortedIndexes(
           rows.size(), [&](uint32_t a, uint32_t b) { return rows[a].total > rows[b].total; })) {
    const Collective& row = rows[at];
    const double totalUs = toMicros(row.total);
    const double bandwidth = row.messageBytes * row.count / totalUs / 1e3;
    table.row(row.event)
        .number(static_cast<double>(table.rowCount()))
        .text(row.name)
        .text(row.group);
    table.numbers({row.groupSize, row.messageBytes, row.count, totalUs, totalUs / row.count,
                   bandwidth, bandwidth * linkFactor(row), row.hiddenUs, totalUs - row.hiddenUs,
                   100 * row.hiddenUs / totalUs});
  }
  return singleTable(std::move(table));
}

std::string_view missing(HostSet& hostSet) {
  if (hostSet.streamsHave(trait::kCollective) || hostSet.threadsHave(trait::kCollective)) return {};
  return "The profile has no collectives. Record a job that runs on several devices or hosts, with "
         "device tracing on.";
}

}  // namespace

extern const Tool kCollectives{"collectives", "Collectives", missing, run};

}  // namespace tracelane
