#include "core/analysis/summaries/collective_calls.h"
#include "core/analysis/summaries/collective_totals.h"
#include "core/analysis/tables/catalog.h"

namespace tracelane {

namespace {

struct CallRow : MatchedCall {
  // Keeps `details` alive, and holds the other members.
  std::shared_ptr<const CollectiveCalls> all;

  [[nodiscard]] PicoSum ifMatched(Picos time) const {
    return isMatched() ? static_cast<PicoSum>(time) : kUnknown;
  }
  [[nodiscard]] const MatchedCall& lastCall() const { return all->calls[last]; }
};

std::vector<CallRow> findCallRows(HostSet& hostSet, const TableRequest& request) {
  // One host's calls are matched with those of all the others.
  HostSet allHosts(hostSet.model(), {});
  const auto all = std::make_shared<const CollectiveCalls>(matchCollectives(allHosts));
  std::vector<CallRow> rows;
  for (const MatchedCall& call : all->calls) {
    const bool isChosen = hostSet.hosts().size() > 1 || call.host == hostSet.hosts()[0];
    if (isChosen && request.wants(call.step)) rows.push_back({call, all});
  }
  return rows;
}

}  // namespace

Table collectiveCallsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  const HostSet* hostSet = &request.hostSet;
  TableBuilder<CallRow> table(
      request.rows([&](HostSet& hostSet) { return findCallRows(hostSet, request); }));
  table.text("type", "Type", [](auto& row) { return row.details->type; });
  table.text("host", "Host", [trace](auto& row) { return trace->hosts[row.host].name; });
  table
      .text("device", "Device",
            [hostSet](auto& row) {
              return row.device == kNoDevice
                         ? ""
                         : hostSet->roles().host(row.host).devices[row.device].name;
            })
      .detail();
  table.text("step", "Step", [](auto& row) { return row.step ? row.step->name : ""; });
  table
      .add("match", "Match", Unit::kId,
           [](auto& row) { return row.isMatched() ? row.match : kUnknown; })
      .detail();
  table.count("members", "Members found", &CallRow::members).detail();
  table.text("group", "Group", [](auto& row) { return row.details->group; });
  table.count("group_size", "Group size", [](auto& row) { return row.details->groupSize; })
      .detail();
  table.bytes("bytes", "Message size", [](auto& row) { return row.details->messageBytes; });
  table
      .time("start_ms", "Start",
            [trace](auto& row) { return row.start + trace->hosts[row.host].clock.offset; })
      .detail();
  table.time("duration_ms", "Duration", &CallRow::duration);
  table.time("wait_ms", "Waiting for others", [](auto& row) { return row.ifMatched(row.wait()); });
  table.time("transfer_ms", "Transfer", [](auto& row) { return row.ifMatched(row.transfer); });
  table.time("exposed_ms", "Exposed", &CallRow::exposed);
  table.text("last_to_arrive", "Last to arrive", [hostSet](auto& row) {
    return row.isMatched() ? hostSet->nameOf(row.lastCall().host, row.lastCall().device) : "";
  });
  table.text("name", "Name", [trace](auto& row) { return trace->name(trace->event(row.event)); })
      .detail();
  table.event(&CallRow::event);
  return table.finish();
}

Table collectivesTable(const TableRequest& request) {
  TableBuilder<CollectiveTotal> table(request.rows(findCollectiveTotals));
  table.text("name", "Collective", &CollectiveTotal::name);
  table.text("type", "Type", &CollectiveTotal::type);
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
