#include "core/analysis/analyses.h"

#include "core/base/error.h"

namespace tracelane {

namespace {

std::string tablesJson(const std::vector<Table>& tables, bool bare) {
  JsonWriter out;
  if (!bare) out.beginArray();
  for (const Table& table : tables) table.writeJson(out);
  if (!bare) out.endArray();
  return out.take();
}

}  // namespace

void Analyses::checkHost(HostId host) const {
  if (host >= wallClocks_.size())
    throw invalidArgument("There is no host " + std::to_string(host) + ".");
}

Selection& Analyses::selection(std::optional<HostId> host) {
  if (host) checkHost(*host);
  if (!host || wallClocks_.size() == 1) return allHosts_;
  if (!oneHost_ || oneHost_->hosts()[0] != *host) {
    oneHost_ = std::make_unique<Selection>(profile_, host);
  }
  return *oneHost_;
}

std::string Analyses::toolJson(std::string_view name, const ToolOptions& options) {
  Report report = findTool(name).run(selection(options.host), options);
  return report.json.empty() ? tablesJson(report.tables, report.bare) : std::move(report.json);
}

std::string Analyses::toolTablesJson(std::string_view name, const ToolOptions& options) {
  return tablesJson(findTool(name).run(selection(options.host), options).tables, false);
}

std::string Analyses::toolCsv(std::string_view name, const ToolOptions& options,
                              std::optional<size_t> table) {
  const Report report = findTool(name).run(selection(options.host), options);
  if (table && *table >= report.tables.size()) {
    throw invalidArgument("The tables of " + std::string(name) + " are numbered from 0 to " +
                          std::to_string(report.tables.size() - 1) + ".");
  }
  return report.tables[table.value_or(report.mainTable)].csv();
}

bool Analyses::alignByCollectives() {
  const Clocks before = currentClocks(profile_.trace());
  alignByWallClock();
  const std::optional<Clocks> refined = clocksByCollectives(derived());
  derived().setClocks(refined.value_or(before));
  return refined.has_value();
}

void Analyses::moveHost(HostId host, Picos offset) {
  checkHost(host);
  Clocks clocks = currentClocks(profile_.trace());
  clocks[host] = {offset, ClockMethod::kManual};
  derived().setClocks(clocks);
}

}  // namespace tracelane
