#include "core/analysis/summaries/collective_totals.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

Report run(HostSet& hostSet, const ToolOptions&) {
  TableBuilder<CollectiveTotal> table(findCollectiveTotals(hostSet));
  table.rank("rank", "Rank");
  table.text("collective", "Collective", &CollectiveTotal::name);
  table.text("process_group", "Process group", &CollectiveTotal::group);
  table.number("group_size", "Group size", &CollectiveTotal::groupSize);
  table.number("message_bytes", "Message size (bytes)", &CollectiveTotal::messageBytes);
  table.number("occurrences", "Occurrences", &CollectiveTotal::count);
  table.number("total_time_us", "Total time (us)", [](auto& row) { return toMicros(row.total); });
  table.number("avg_time_us", "Avg. time (us)",
               [](auto& row) { return toMicros(row.total) / row.count; });
  table.number("algorithm_bandwidth", "Algorithm bandwidth (GB/s)",
               [](auto& row) { return row.algorithmBytesPerSecond() / 1e9; });
  table.number("bus_bandwidth", "Bus bandwidth (GB/s)",
               [](auto& row) { return row.busBytesPerSecond() / 1e9; });
  table.number("hidden_time_us", "Hidden by compute (us)",
               [](auto& row) { return toMicros(row.hidden); });
  table.number("exposed_time_us", "Exposed (us)",
               [](auto& row) { return toMicros(row.exposed()); });
  table.number("hidden_percent", "Hidden (%)", &CollectiveTotal::hiddenPercent);
  table.event(&CollectiveTotal::event);
  return singleTable({"Collectives", table.finish()});
}

}  // namespace

extern const Tool kCollectives{"collectives", "Collectives", missingCollectives, run};

}  // namespace tracelane
