#include <algorithm>

#include "core/xprof/step_summary.h"

namespace tracelane {
namespace {

constexpr std::string_view kColumns =
    "step|Step|s\nhost|Host|s\ntotal_us|Step time (us)\ndevice_compute_us|Device compute (us)\n"
    "device_to_device_us|Device to device (us)\ncollectives_us|Collectives (us)\n"
    "host_compute_us|Host compute (us)\nkernel_launch_us|Kernel launch (us)\ninput_us|Input (us)\n"
    "output_us|Output (us)\ncompilation_us|Compilation (us)\nother_us|All others (us)\n"
    "bottleneck|Largest part|s";

void addRecord(JsonWriter& out, Table& table, const Trace& trace, const MeasuredStep& ref,
               int64_t number) {
  const auto& times = ref.split->categories;
  const char* largest =
      kCategoryTexts[std::max_element(times.begin(), times.end()) - times.begin()].label;
  const std::string& host = trace.hosts[ref.step->host].name;
  table.row(ref.step->event).text(ref.step->name).text(host).number(toMicros(ref.duration()));
  out.key(std::to_string(ref.step->host)).beginObject().field("hostName", host);
  out.field("stepNum", number).key("totalDurationUs").micros(ref.duration());
  out.key("stepBreakdownUs").beginObject();
  for (size_t i = 0; i < times.size(); ++i) {
    out.key(std::to_string(i + 1)).micros(times[i]);
    table.number(toMicros(times[i]));
  }
  out.endObject().field("bottleneck", largest).field("event", ref.step->event).endObject();
  table.text(largest);
}

Report run(HostSet& hostSet, const ToolOptions&) {
  Report report;
  Table& table = report.tables.emplace_back("Steps by host", kColumns);
  JsonWriter out;
  out.beginObject().field("deviceType", hostSet.hardware().deviceType);
  out.key("podStatsSequence").beginObject().key("podStatsMap").beginArray();
  int64_t position = 0;
  for (const SharedStep& shared : hostSet.sharedSteps()) {
    const Step& step = *shared.ofHosts[0].step;
    const int64_t number = step.number.value_or(position++);
    out.beginObject().field("stepNum", number).field("stepName", step.name);
    out.key("podStatsPerCore").beginObject();
    for (const MeasuredStep& ref : shared.ofHosts)
      addRecord(out, table, hostSet.trace(), ref, number);
    out.endObject().endObject();
  }
  out.endArray().endObject().key("stepBreakdownEvents").beginArray();
  for (size_t i = 0; i < kCategoryTexts.size(); ++i) {
    out.beginObject().field("id", i + 1).field("name", kCategoryTexts[i].label).endObject();
  }
  out.endArray()
      .key("diagnostics")
      .beginObject()
      .key("info")
      .raw("[]")
      .key("warnings")
      .beginArray();
  for (const std::string_view warning : stepWarnings(hostSet)) out.value(warning);
  report.json = out.endArray().key("errors").raw("[]").endObject().endObject().take();
  return report;
}

}  // namespace

extern const Tool kPodViewer{"pod_viewer", "Steps by host", missingSteps, run};

}  // namespace tracelane
