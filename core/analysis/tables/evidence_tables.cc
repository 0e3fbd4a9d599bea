// What findings rest on, so that their queries can work their figures out again.

#include <algorithm>

#include "core/analysis/findings/lateness.h"
#include "core/analysis/findings/work_traits.h"
#include "core/analysis/tables/catalog.h"
#include "core/dialects/owner_names.h"

namespace tracelane {
namespace {

struct StepLabel {
  const Step* step;
  Picos total;
  Picos self;
  StringId label;
  EventId longest;
  bool onDevice;
};

struct LabelSearch {
  void run(HostSet& hostSet, const TableRequest& request) {
    RunModel& model = hostSet.model();
    for (; host < hostSet.hosts().size(); ++host, doneSteps = 0) {
      model.account(hostSet.hosts()[host]);
      const std::vector<Step>& steps = model.steps(hostSet.hosts()[host]).steps;
      while (doneSteps < steps.size()) {
        if (request.wants(&steps[doneSteps])) add(model, steps[doneSteps]);
        ++doneSteps;
        if (request.checkpoint != nullptr) pauseIfDue();
      }
    }
  }

  void add(RunModel& model, const Step& step) {
    const TimeByLabel times(model, step);
    for (const LabelTime& entry : times.labels())
      rows.push_back(
          {&step, entry.total, entry.self, entry.label, entry.longest.id, entry.onDevice});
  }

  size_t host = 0;
  size_t doneSteps = 0;
  std::vector<StepLabel> rows;
};

struct LateRow {
  const Step* step;
  DeviceIndex device;
  double lateMs;
  double waitedMs;
  bool isBeforeStep;
};

struct GapRow {
  HostId host;
  DeviceIndex device;
  size_t place;
  TimeRange range;
};

struct StepLevel {
  const Step* step;
  size_t place;
  const Allocator* allocator;
  int64_t bytesInUse;
};

struct SampleRow {
  DeviceWork work;
  std::string_view kind;
  double deviceSteps;
  Picos duration;
  Picos alone;
  std::string_view precision;
  double blocks;
  double efficiency;
  bool isInSmallRun = false;
};

// All that may pause comes first. False for a profile with no hosts.
bool prepareVerdicts(HostSet& hostSet) {
  for (const HostId host : hostSet.hosts()) hostSet.model().account(host);
  return !hostSet.hosts().empty();
}

std::vector<LateRow> findTurns(HostSet& hostSet, const TableRequest& request) {
  // One host is late only against all the others.
  HostSet allHosts(hostSet.model(), {});
  if (!prepareVerdicts(allHosts)) return {};
  FindingContext context(allHosts);
  std::vector<LateRow> rows;
  for (const std::vector<Turn>& turns : measureLateness(context)) {
    for (const Turn& turn : turns) {
      const Step* step = turn.ref->step;
      const bool isChosen = hostSet.hosts().size() > 1 || step->host == hostSet.hosts()[0];
      if (isChosen && request.wants(step))
        rows.push_back({step, turn.device, turn.lateMs, turn.waitedMs, turn.lateBeforeStep});
    }
  }
  return rows;
}

std::vector<GapRow> findGaps(HostSet& hostSet) {
  std::vector<GapRow> rows;
  for (const HostId host : hostSet.hosts()) {
    const Picos offset = hostSet.trace().hosts[host].clock.offset;
    const HostAccount& account = hostSet.model().account(host);
    for (const DeviceIndex device : account.working) {
      size_t place = 0;
      for (const TimeRange gap : account.devices[device].gaps)
        rows.push_back({host, device, place++, {gap.start + offset, gap.end + offset}});
    }
  }
  return rows;
}

std::vector<StepLevel> findLevels(HostSet& hostSet, const TableRequest& request) {
  std::vector<StepLevel> rows;
  for (const HostId host : hostSet.hosts()) {
    const std::vector<Step>& steps = hostSet.model().steps(host).steps;
    const Picos offset = hostSet.trace().hosts[host].clock.offset;
    for (const Allocator& allocator : hostSet.model().allocators(host)) {
      const std::vector<MemorySample>& samples = allocator.samples;
      for (size_t i = 0; i < steps.size(); ++i) {
        const auto after =
            std::partition_point(samples.begin(), samples.end(), [&](const MemorySample& sample) {
              return sample.sinceHostStart < steps[i].span.start - offset;
            });
        if (after != samples.begin() && request.wants(&steps[i]))
          rows.push_back({&steps[i], i, &allocator, after[-1].bytesInUse});
      }
    }
  }
  return rows;
}

void addSample(DeviceSample& sample, const Trace& trace, std::vector<SampleRow>& rows) {
  const size_t first = rows.size();
  const KindSummary* kind = sample.subject.kind;
  for (const DeviceSample::Piece& piece : sample.pieces) {
    const std::optional<Precision> precision = precisionOf(sample, trace, piece);
    rows.push_back(
        {piece.work, kind != nullptr ? kind->name : "", sample.deviceSteps(), piece.event.duration,
         piece.alone, precision ? kPrecisionNames[static_cast<size_t>(*precision)] : "",
         blocksOf(trace, piece),
         multipliesMatrices(piece.work.family) ? efficiencyOf(sample, sample.siteOf(piece).cost)
                                               : kUnknown});
  }
  for (const DeviceSample::Pieces& run : runsOfSmallKernels(sample)) {
    for (const DeviceSample::Piece* piece : run)
      rows[first + static_cast<size_t>(piece - sample.pieces.data())].isInSmallRun = true;
  }
}

std::vector<SampleRow> findSampleRows(HostSet& hostSet) {
  const std::optional<HostId> host = DeviceSample::hostOf(hostSet);
  if (!host || !prepareVerdicts(hostSet)) return {};
  hostSet.model().owners(*host);
  hostSet.hardware();
  FindingContext context(hostSet);
  std::vector<SampleRow> rows;
  for (const Subject& subject : context.subjects) {
    DeviceSample sample(context, subject, *host);
    addSample(sample, context.trace, rows);
  }
  return rows;
}

template <class Row>
void addStep(TableBuilder<Row>& table, const Trace* trace) {
  table.text("step", "Step", [](auto& row) { return std::string_view(row.step->name); });
  table.text("host", "Host",
             [trace](auto& row) { return std::string_view(trace->hosts[row.step->host].name); });
  table.text("kind", "Kind", [trace](auto& row) { return trace->strings[row.step->kind]; })
      .detail();
}

}  // namespace

Table stepLabelsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<StepLabel> table(request.rows([&](HostSet& hostSet) {
    const auto search = resumeOrStart<LabelSearch>(request.checkpoint);
    search->run(hostSet, request);
    return std::move(search->rows);
  }));
  table.text("label", "Label", [trace](auto& row) { return trace->strings[row.label]; });
  addStep(table, trace);
  table.flag("on_device", "On a device", &StepLabel::onDevice);
  table.time("total_ms", "Total time", &StepLabel::total);
  table.time("self_ms", "Self time", &StepLabel::self);
  table.event(&StepLabel::longest);
  table.event([](auto& row) { return row.step->event; }, "step_event", "Step's event");
  return table.finish();
}

std::string_view missingPeers(HostSet& hostSet) {
  const HostSet allHosts(hostSet.model(), {});
  size_t count = 0;
  for (const HostId host : allHosts.ranks())
    count += std::max<size_t>(1, hostSet.roles().host(host).devices.size());
  if (count > 1) return missingSteps(hostSet);
  return "The profile has one rank and one device. Open the files of all ranks together.";
}

Table latenessTable(const TableRequest& request) {
  const Roles* roles = &request.hostSet.roles();
  TableBuilder<LateRow> table(
      request.rows([&](HostSet& hostSet) { return findTurns(hostSet, request); }));
  addStep(table, &request.hostSet.trace());
  table.text("device", "Device",
             [roles](auto& row) { return deviceName(*roles, row.step->host, row.device); });
  table.add("late_ms", "Later than the others", Unit::kMs, &LateRow::lateMs);
  table.add("others_waited_ms", "The others waited", Unit::kMs, &LateRow::waitedMs);
  table.flag("before_step", "Late before the step", &LateRow::isBeforeStep).detail();
  table.event([](auto& row) { return row.step->event; });
  return table.finish();
}

Table idleGapsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  const Roles* roles = &request.hostSet.roles();
  TableBuilder<GapRow> table(request.rows(findGaps));
  table.text("host", "Host", [trace](auto& row) { return trace->hosts[row.host].name; });
  table.text("device", "Device",
             [roles](auto& row) { return deviceName(*roles, row.host, row.device); });
  table.add("place", "Place, from the longest", Unit::kId, &GapRow::place).detail();
  table.time("start_ms", "Start", [](auto& row) { return row.range.start; });
  table.time("duration_ms", "Duration", [](auto& row) { return row.range.duration(); });
  return table.finish();
}

Table stepMemoryTable(const TableRequest& request) {
  TableBuilder<StepLevel> table(
      request.rows([&](HostSet& hostSet) { return findLevels(hostSet, request); }));
  addStep(table, &request.hostSet.trace());
  table.add("place", "Place among the host's steps", Unit::kId, &StepLevel::place).detail();
  table.text("allocator", "Allocator", [](auto& row) { return row.allocator->name; });
  table.bytes("used_bytes", "In use at the start", &StepLevel::bytesInUse);
  table.event([](auto& row) { return row.step->event; });
  return table.finish();
}

Table deviceSampleTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  TableBuilder<SampleRow> table(request.rows(findSampleRows));
  table.event([](auto& row) { return row.work.id; }, "id", "Id");
  table.text("name", "Name", [trace](auto& row) { return trace->strings[row.work.name]; });
  table.text("family", "Family", [](auto& row) { return familyName(row.work.family); });
  table.text("kind", "Kind of step", &SampleRow::kind);
  table.count("device_steps", "Sampled steps times devices", &SampleRow::deviceSteps).detail();
  table.time("duration_ms", "Duration", &SampleRow::duration);
  table.time("alone_ms", "With no kernel beside it", &SampleRow::alone);
  table.text("precision", "Precision", &SampleRow::precision);
  table.count("grid_size", "Blocks", &SampleRow::blocks);
  table.percent("roof_percent", "Of its op's roof", [](auto& row) { return 100 * row.efficiency; });
  table.flag("in_small_run", "In a run of small kernels", &SampleRow::isInSmallRun).detail();
  table
      .flag("pageable", "Copies pageable memory",
            [trace](auto& row) { return isPageableCopy(trace->strings[row.work.name]); })
      .detail();
  return table.finish();
}

}  // namespace tracelane
