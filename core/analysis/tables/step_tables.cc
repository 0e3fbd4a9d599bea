#include "core/analysis/findings/finding_context.h"
#include "core/analysis/summaries/step_kinds.h"
#include "core/analysis/tables/catalog.h"

namespace tracelane {
namespace {

struct DeviceStep : MeasuredStep {
  std::string_view device;
};

// A kind, or one size of it.
struct KindRow : StepFigures {
  std::string_view kind;
  std::optional<int64_t> minTokens;
  std::optional<int64_t> maxTokens;
  // The rest are for a whole kind only.
  double share = kUnknown;
  PicoSum duration = kUnknown;
  PicoSum period = kUnknown;
  PicoSum spread = kUnknown;
  std::optional<TimeSplit> split;
  EventId example = kNoEvent;
};

struct ProfileRow {
  std::optional<TimeSplit> split;
  Picos duration;
  size_t launches = 0;
  size_t lostLaunches = 0;
};

std::vector<ProfileRow> findProfileRows(HostSet& hostSet) {
  if (hostSet.hosts().empty()) return {};
  const Subject whole = wholeProfile(hostSet);
  ProfileRow row{whole.split, whole.duration};
  for (const HostId host : hostSet.ranks()) {
    row.launches += hostSet.model().tallies(host).launches.made;
    row.lostLaunches += hostSet.model().tallies(host).launches.lost;
  }
  return {row};
}

// By the step's event: its place among the job's steps.
KeyTable findJobSteps(HostSet& hostSet) {
  KeyTable places;
  const std::vector<SharedStep>& shared = hostSet.sharedSteps();
  for (uint32_t place = 0; place < shared.size(); ++place) {
    for (const MeasuredStep& ref : shared[place].ofHosts) places.add(ref.step->event, place);
  }
  return places;
}

std::vector<MeasuredStep> findSteps(HostSet& hostSet, const TableRequest& request) {
  for (const HostId host : hostSet.hosts()) hostSet.model().account(host);
  std::vector<MeasuredStep> steps;
  for (const HostId host : hostSet.hosts()) {
    for (const MeasuredStep& ref : hostSet.model().measuredSteps(host)) {
      if (request.wants(ref.step)) steps.push_back(ref);
    }
  }
  return steps;
}

std::vector<DeviceStep> findDeviceSteps(HostSet& hostSet, const TableRequest& request) {
  std::vector<DeviceStep> rows;
  for (MeasuredStep ref : findSteps(hostSet, request)) {
    const std::vector<DeviceAccount>& accounts = hostSet.model().account(ref.step->host).devices;
    const std::vector<Device>& devices = hostSet.roles().host(ref.step->host).devices;
    for (size_t device = 0; device < accounts.size(); ++device) {
      ref.split = &accounts[device].steps[ref.index];
      rows.push_back({ref, devices.empty() ? std::string_view() : devices[device].name});
    }
  }
  return rows;
}

std::vector<KindRow> findKindRows(HostSet& hostSet) {
  std::vector<KindRow> rows;
  for (const KindSummary& kind : summariseKinds(hostSet)) {
    rows.push_back({kind,
                    kind.name,
                    {},
                    {},
                    kind.share,
                    static_cast<PicoSum>(kind.duration),
                    static_cast<PicoSum>(kind.period),
                    static_cast<PicoSum>(kind.spread),
                    kind.isAccounted ? std::optional(kind.split) : std::nullopt,
                    kind.example->event});
    for (const SizeSummary& size : kind.sizes)
      rows.push_back({size, kind.name, size.minTokens, size.maxTokens});
  }
  return rows;
}

bool isAccounted(const MeasuredStep& row) { return !row.lostKernels; }
bool isAccounted(const KindRow& row) { return row.split.has_value(); }
bool isAccounted(const ProfileRow&) { return true; }

// A step that captures a graph has launches without kernels, and is still known to compile.
bool isKnown(const MeasuredStep& row, part::Part which) {
  return isAccounted(row) || (which == part::kCompilation && compiles(row));
}
template <class Row>
requires(!std::derived_from<Row, MeasuredStep>) bool isKnown(const Row& row, part::Part) {
  return isAccounted(row);
}

template <class Row>
void addParts(TableBuilder<Row>& table) {
  const auto timeOf = [](part::Part which) {
    return [which](const Row& row) {
      return isKnown(row, which) ? static_cast<PicoSum>(row.split->part(which)) : kUnknown;
    };
  };
  table.time("compute_ms", "Compute", timeOf(part::kCompute));
  table.time("communication_ms", "Communication", timeOf(part::kCommunication));
  table.time("input_ms", "Input", timeOf(part::kInput));
  table.time("launch_ms", "Launch", timeOf(part::kLaunch));
  table.time("compilation_ms", "Compilation", timeOf(part::kCompilation));
  table.time("idle_ms", "Idle", timeOf(part::kIdle));
}

struct ReasonColumn {
  reason::Reason reason;
  std::string_view id;
  std::string_view label;
};

constexpr auto kReasonColumns = std::to_array<ReasonColumn>({
    {reason::kCopyWait, "copy_wait_ms", "Idle: waiting for a copy"},
    {reason::kBlockingCopy, "blocking_copy_ms", "Idle: host in a blocking copy"},
    {reason::kRuntimeCall, "runtime_call_ms", "Idle: host in a long runtime call"},
    {reason::kHostOp, "host_op_ms", "Idle: host in an op of its own"},
    {reason::kBetweenOps, "between_ops_ms", "Idle: host between ops"},
    {reason::kSync, "sync_ms", "Idle: host in a wait for the device"},
    {reason::kSleep, "sleep_ms", "Idle: host asleep"},
    {reason::kUnrecorded, "unrecorded_ms", "Idle: nothing recorded"},
    {reason::kLoader, "loader_ms", "Input: waiting for the loader"},
    {reason::kCopyOut, "copy_to_host_ms", "Compute: copying to the host"},
    {reason::kHostCompute, "host_compute_ms", "Compute: ops on the host"},
    {reason::kHostCode, "host_code_ms", "Compute: code outside any op"},
});

template <class Row>
void addReasons(TableBuilder<Row>& table) {
  for (const ReasonColumn& column : kReasonColumns) {
    const auto timeOf = [which = column.reason](const Row& row) {
      return row.split ? static_cast<PicoSum>(row.split->reasons[which]) : kUnknown;
    };
    table.time(column.id, column.label, timeOf).detail();
  }
  table
      .count("syncs", "Waits for the device",
             [](const Row& row) { return row.split ? row.split->syncCount : kUnknown; })
      .detail();
  table
      .time("after_sync_ms", "Device idle after them",
            [](const Row& row) {
              return row.split ? static_cast<PicoSum>(row.split->idleAfterSync) : kUnknown;
            })
      .detail();
}

}  // namespace

Table stepsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<MeasuredStep> table(
      request.rows([&](HostSet& hostSet) { return findSteps(hostSet, request); }));
  table.text("name", "Step", [](auto& row) { return row.step->name; });
  table.text("host", "Host", [trace](auto& row) { return trace->hosts[row.step->host].name; });
  table.add("number", "Number", Unit::kId, [](auto& row) { return row.step->number; }).detail();
  table.text("kind", "Kind", [trace](auto& row) { return trace->strings[row.step->kind]; });
  table.count("requests", "Requests", [](auto& row) { return row.step->size.requests; });
  table.count("tokens", "Tokens", [](auto& row) { return row.step->size.tokens; });
  table.time("start_ms", "Start", [](auto& row) { return row.step->window.start; }).detail();
  table.time("duration_ms", "Duration", &MeasuredStep::duration);
  table.time("period_ms", "Period", [](auto& row) { return row.step->period; });
  addParts(table);
  table.flag("lost_kernels", "Lost kernels", &MeasuredStep::lostKernels).detail();
  const auto jobStepOf = [places = request.rows(findJobSteps)](const MeasuredStep& row) {
    const uint32_t place = places.find(row.step->event);
    return place == KeyTable::kAbsent ? kUnknown : place;
  };
  table.add("job_step", "Step of the job", Unit::kId, jobStepOf).detail();
  table.event([](auto& row) { return row.step->event; });
  return table.finish();
}

Table deviceStepsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<DeviceStep> table(
      request.rows([&](HostSet& hostSet) { return findDeviceSteps(hostSet, request); }));
  table.text("name", "Step", [](auto& row) { return row.step->name; });
  table.text("host", "Host", [trace](auto& row) { return trace->hosts[row.step->host].name; });
  table.text("device", "Device", &DeviceStep::device);
  table.text("kind", "Kind", [trace](auto& row) { return trace->strings[row.step->kind]; })
      .detail();
  table.time("duration_ms", "Duration", [](auto& row) { return row.split->duration(); });
  addParts(table);
  addReasons(table);
  table.event([](auto& row) { return row.step->event; });
  return table.finish();
}

Table stepKindsTable(const TableRequest& request) {
  TableBuilder<KindRow> table(request.rows(findKindRows));
  table.text("kind", "Kind", &KindRow::kind);
  table.count("min_tokens", "From tokens", &KindRow::minTokens);
  table.count("max_tokens", "To tokens", &KindRow::maxTokens);
  table.count("steps", "Steps", &KindRow::count);
  table.percent("share_percent", "Share of step time", [](auto& row) { return 100 * row.share; });
  table.time("duration_ms", "Typical", &KindRow::duration);
  table.time("period_ms", "Period", &KindRow::period).detail();
  table.time("spread_ms", "Spread", &KindRow::spread).detail();
  table.time("p50_ms", "p50", &KindRow::p50);
  table.time("p99_ms", "p99", &KindRow::p99);
  table.add("tokens_per_s", "Tokens per second", Unit::kTokensPerSecond, &KindRow::tokensPerSecond);
  addParts(table);
  addReasons(table);
  table.event(&KindRow::example);
  return table.finish();
}

Table wholeProfileTable(const TableRequest& request) {
  TableBuilder<ProfileRow> table(request.rows(findProfileRows));
  table.time("duration_ms", "Duration", &ProfileRow::duration);
  addParts(table);
  addReasons(table);
  table.count("launches", "Launches of all ranks", &ProfileRow::launches);
  table.count("lost_launches", "With no kernel", &ProfileRow::lostLaunches);
  return table.finish();
}

}  // namespace tracelane
