#include "core/analysis/diff/run_summary.h"

#include <algorithm>
#include <array>

#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/model/steps/typical_step.h"

namespace tracelane {
namespace {

constexpr uint32_t kAbsent = KeyTable::kAbsent;

constexpr auto kLists = std::to_array<std::pair<std::string_view, Measurements RunSummary::*>>({
    {"times", &RunSummary::times},
    {"parts", &RunSummary::parts},
    {"ops", &RunSummary::ops},
    {"kernels", &RunSummary::kernels},
    {"memory", &RunSummary::memory},
});

// What most steps have is told by its median, which one slow step does not move. What few have,
// such as a checkpoint, is shared out among them all.
void summarize(std::vector<double> samples, size_t stepCount, Measurement& into) {
  const bool usual = 2 * samples.size() > stepCount;
  samples.resize(stepCount);
  if (usual) {
    into.perStep = median(samples);
    into.spread = robustSpread(samples);
    return;
  }
  for (const double sample : samples) into.perStep += sample / static_cast<double>(stepCount);
  for (const double sample : samples) {
    const double deviation = sample - into.perStep;
    into.spread += deviation * deviation / static_cast<double>(stepCount);
  }
  into.spread = std::sqrt(into.spread);
}

// Times by name and by step.
class Ledger {
 public:
  uint32_t rowOf(std::string_view name) {
    const uint32_t row = rowIndex_.indexOf(hashBytes(name));
    if (row == rows_.size()) rows_.push_back({std::string(name)});
    return row;
  }

  // `step` is absent for time outside the steps that are compared.
  void add(uint32_t row, uint32_t step, double totalMs, double stepMs) {
    if (row == kAbsent) return;
    rows_[row].total += totalMs;
    if (step == kAbsent) return;
    Cell& cell = itemFor(pairKey(step, row), cellIndex_, cells_);
    cell = {row, cell.ms + stepMs};
  }

  Measurements finish(size_t stepCount) && {
    std::vector<std::vector<double>> samples(rows_.size());
    for (const Cell& cell : cells_) samples[cell.row].push_back(cell.ms);
    for (size_t row = 0; row < rows_.size(); ++row) {
      summarize(std::move(samples[row]), stepCount, rows_[row]);
    }
    return std::move(rows_);
  }

 private:
  struct Cell {
    uint32_t row;
    double ms;
  };

  KeyTable rowIndex_;
  Measurements rows_;
  KeyTable cellIndex_;
  std::vector<Cell> cells_;
};

// Books the self time of each event under its op and its kernel.
class SelfTimeRecorder {
 public:
  SelfTimeRecorder(HostSet& hostSet, const TypicalStep& typical)
      : hostSet_(hostSet), typical_(typical) {}

  void addHost(HostId host) {
    RunModel& model = hostSet_.model();
    const HostMeasurements& measurements = hostSet_.model().measurements(host);
    const Membership& membership = model.membership(host);
    std::vector<Rows> rows;
    for (const Tally& tally : measurements.tallies)
      rows.push_back(rowsOf(host, measurements, tally));
    std::vector<uint32_t> positions(measurements.steps.size(), kAbsent);
    for (uint32_t i = 0; i < typical_.steps.size(); ++i) {
      for (const MeasuredStep& ref : typical_.steps[i].ofHosts) {
        if (ref.step->host == host) positions[ref.index] = i;
      }
    }

    // For each track, the booked events around the current one.
    std::vector<std::vector<Booking>> stacks(hostSet_.trace().tracks().size());
    replayTallies(model, host, [&](const Track& track, const Event& event, TallyIndex tally) {
      if (rows[tally].transparent) return;
      const StepIndex step = membership.step(event.id);
      const Booking booking{event, rows[tally], step == kNoStep ? kAbsent : positions[step]};
      book(booking, event.duration);
      if (rows[tally].kernel != kAbsent || track.kind != TrackKind::kSlices) return;
      std::vector<Booking>& stack = stacks[track.id];
      while (!stack.empty() && !stack.back().event.contains(event)) stack.pop_back();
      if (!stack.empty()) book(stack.back(), -event.duration);
      stack.push_back(booking);
    });
  }

  Ledger ops;
  Ledger kernels;

 private:
  struct Rows {
    uint32_t op = kAbsent;
    uint32_t kernel = kAbsent;
    // Its time stays with the event around it.
    bool transparent = false;
  };
  struct Booking {
    EventRef event;
    Rows rows;
    uint32_t step;
  };

  Rows rowsOf(HostId host, const HostMeasurements& measurements, const Tally& tally) {
    const Role& role = hostSet_.roles()[tally.longest];
    // A frame's name holds a line number, which any edit changes.
    if (role.has(trait::kPythonFrame | trait::kAnyMarker)) return {.transparent = true};
    // The wait for a device would repeat the change of its kernels.
    if (tally.activity == Activity::kSync) return {};
    const std::optional<OpRow> op = describeOp(hostSet_.model(), host, measurements, tally);
    const Trace& trace = hostSet_.trace();
    // A runtime's own scopes, unlike the user's, mostly wait for ops on other threads.
    if (!op && !tally.onDevice &&
        (tally.activity == Activity::kNone || contains(trace.name(tally.longest), "::"))) {
      return {};
    }
    std::string name(op ? op->name : trace.name(tally.longest));
    if (!tally.onDevice && hostSet_.hasStreams()) name += " (host)";
    const bool isKernel = tally.onDevice && role.has(trait::kKernel | trait::kCorrelated);
    return {ops.rowOf(name), isKernel ? kernels.rowOf(fullName(trace, tally.longest)) : kAbsent};
  }

  void book(const Booking& booking, Picos time) {
    const double totalMs = toMillis(time) / static_cast<double>(hostSet_.hosts().size());
    const size_t sharing =
        booking.step == kAbsent ? 1 : typical_.steps[booking.step].ofHosts.size();
    const double stepMs = toMillis(time) / static_cast<double>(sharing);
    ops.add(booking.rows.op, booking.step, totalMs, stepMs);
    kernels.add(booking.rows.kernel, booking.step, totalMs, stepMs);
  }

  HostSet& hostSet_;
  const TypicalStep& typical_;
};

using ReadSplit = std::function<Picos(const TimeSplit&)>;

Measurement measureSplit(std::string name, HostSet& hostSet, const TypicalStep& typical,
                         const ReadSplit& read) {
  Measurement measurement{std::move(name)};
  std::vector<double> samples;
  for (const SharedStep& step : typical.steps)
    samples.push_back(toMillis(read(*step.slowest().split)));
  measurement.perStep = toMillis(read(typical.split));
  measurement.spread = robustSpread(samples);
  for (const HostId host : hostSet.hosts()) {
    measurement.total += toMillis(read(hostSet.model().measurements(host).whole)) /
                         static_cast<double>(hostSet.hosts().size());
  }
  return measurement;
}

// Of each allocator, on the host where it is highest.
Measurements peakMemory(HostSet& hostSet) {
  KeyTable index;
  Measurements peaks;
  for (const HostId host : hostSet.hosts()) {
    for (const Allocator& allocator : hostSet.model().allocators(host)) {
      Measurement& peak = itemFor(hashBytes(allocator.name), index, peaks);
      peak.name = allocator.name;
      peak.perStep = peak.total =
          std::max(peak.total, static_cast<double>(allocator.samples[allocator.peak].bytesInUse));
    }
  }
  return peaks;
}

}  // namespace

RunSummary RunSummary::of(HostSet& allHosts) {
  const TypicalStep typical(allHosts);
  RunSummary summary{.stepCount = typical.steps.size(),
                     .inferred = typical.example != nullptr && typical.example->inferred,
                     .hasDevice = allHosts.hasStreams(),
                     .memory = peakMemory(allHosts)};
  const auto measure = [&](const char* name, const ReadSplit& read) {
    return measureSplit(name, allHosts, typical, read);
  };
  summary.times = {measure("Step time", &TimeSplit::duration),
                   measure("Device busy time", &TimeSplit::deviceBusy),
                   measure("Busy time", &TimeSplit::anyBusy)};
  summary.times[kStep].perStep = toMillis(typical.duration);
  for (size_t i = 0; i < part::kCount; ++i) {
    summary.parts.push_back(
        measure(part::kNames[i], [i](const TimeSplit& s) { return s.parts[i]; }));
  }
  SelfTimeRecorder recorder(allHosts, typical);
  for (const HostId host : allHosts.hosts()) recorder.addHost(host);
  summary.ops = std::move(recorder.ops).finish(summary.stepCount);
  summary.kernels = std::move(recorder.kernels).finish(summary.stepCount);
  return summary;
}

void RunSummary::write(JsonWriter& out) const {
  out.beginObject().field("steps", stepCount).field("inferred", inferred);
  out.field("hasDevice", hasDevice);
  for (const auto& [key, list] : kLists) {
    out.key(key).beginArray();
    for (const Measurement& item : this->*list) {
      out.beginArray().value(item.name).value(item.perStep).value(item.spread).value(item.total);
      out.endArray();
    }
    out.endArray();
  }
  out.endObject();
}

RunSummary RunSummary::read(const JsonValue& json) {
  RunSummary summary{
      .stepCount = static_cast<size_t>(std::clamp(json["steps"].number().value_or(0), 0.0, 1e9)),
      .inferred = json["inferred"].isTrue(),
      .hasDevice = json["hasDevice"].isTrue()};
  for (const auto& [key, list] : kLists) {
    for (const JsonValue& item : json[key].items) {
      if (item.items.size() != 4) continue;
      const auto number = [&](size_t i) { return item.items[i].number().value_or(0); };
      (summary.*list).push_back({item.items[0].text, number(1), number(2), number(3)});
    }
  }
  summary.times.resize(kTimeCount);
  return summary;
}

}  // namespace tracelane
