#include "core/analysis/summaries/collective_totals.h"
#include "core/analysis/tables/catalog.h"

namespace tracelane {

Table collectivesTable(const TableRequest& request) {
  TableBuilder<CollectiveTotal> table(request.rows(findCollectiveTotals));
  table.text("name", "Collective", &CollectiveTotal::name);
  table.text("group", "Group", &CollectiveTotal::group).detail();
  table.count("group_size", "Group size", &CollectiveTotal::groupSize);
  table.bytes("bytes", "Message size", &CollectiveTotal::messageBytes);
  table.count("calls", "Calls", &CollectiveTotal::count);
  table.time("total_ms", "Total time", &CollectiveTotal::total);
  table.time("mean_ms", "Mean", &CollectiveTotal::mean).detail();
  table.time("exposed_ms", "Exposed", &CollectiveTotal::exposed);
  table.time("hidden_ms", "Hidden by compute", &CollectiveTotal::hidden).detail();
  table.percent("hidden_percent", "Hidden", &CollectiveTotal::hiddenPercent);
  table
      .add("algorithm_bytes_per_s", "Algorithm bandwidth", Unit::kBytesPerSecond,
           &CollectiveTotal::algorithmBytesPerSecond)
      .detail();
  table.add("bus_bytes_per_s", "Bus bandwidth", Unit::kBytesPerSecond,
            &CollectiveTotal::busBytesPerSecond);
  table.event(&CollectiveTotal::event);
  return table.finish();
}

}  // namespace tracelane
