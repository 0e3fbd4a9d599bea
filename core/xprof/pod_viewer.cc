#include <algorithm>

#include "core/xprof/step_summary.h"

namespace tracelane {
namespace {

const char* largestOf(const CategorisedStep& record) {
  return kCategoryTexts[std::max_element(record.times.begin(), record.times.end()) -
                        record.times.begin()]
      .label;
}

void writeRecord(JsonWriter& out, const Trace& trace, const CategorisedStep& record,
                 int64_t number) {
  const Step& step = *record.step;
  out.key(std::to_string(step.host)).beginObject().field("hostName", trace.hosts[step.host].name);
  out.field("stepNum", number).key("totalDurationUs").micros(record.duration);
  out.key("stepBreakdownUs").beginObject();
  for (size_t i = 0; i < record.times.size(); ++i)
    out.key(std::to_string(i + 1)).micros(record.times[i]);
  out.endObject().field("bottleneck", largestOf(record)).field("event", step.event).endObject();
}

DataTable recordsTable(const Trace* trace, std::vector<CategorisedStep> records) {
  TableBuilder<CategorisedStep> table(std::move(records));
  table.text("step", "Step", [](auto& row) { return row.step->name; });
  table.text("host", "Host", [trace](auto& row) { return trace->hosts[row.step->host].name; });
  table.number("total_us", "Step time (us)", [](auto& row) { return toMicros(row.duration); });
  for (size_t i = 0; i < category::kCount; ++i) {
    table.number(kCategoryTexts[i].podColumnId, kCategoryTexts[i].podLabel,
                 [i](auto& row) { return toMicros(row.times[i]); });
  }
  table.text("bottleneck", "Largest part", [](auto& row) { return largestOf(row); });
  table.event([](auto& row) { return row.step->event; });
  return {"Steps by host", table.finish()};
}

Report run(HostSet& hostSet, const ToolOptions&) {
  Report report;
  std::vector<CategorisedStep> records;
  JsonWriter out;
  out.beginObject().field("deviceType", hostSet.hardware().deviceType);
  out.key("podStatsSequence").beginObject().key("podStatsMap").beginArray();
  int64_t position = 0;
  for (const std::vector<CategorisedStep>& ofHosts : categoriseSteps(hostSet)) {
    const Step& step = *ofHosts[0].step;
    const int64_t number = step.number.value_or(position++);
    out.beginObject().field("stepNum", number).field("stepName", step.name);
    out.key("podStatsPerCore").beginObject();
    for (const CategorisedStep& record : ofHosts) writeRecord(out, hostSet.trace(), record, number);
    records.insert(records.end(), ofHosts.begin(), ofHosts.end());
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
  report.tables.push_back(recordsTable(&hostSet.trace(), std::move(records)));
  return report;
}

}  // namespace

extern const Tool kPodViewer{"pod_viewer", "Steps by host", missingSteps, run};

}  // namespace tracelane
