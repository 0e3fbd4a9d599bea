#include "core/analysis/analyses.h"

#include "core/base/error.h"

namespace tracelane {

Selection& Analyses::selection(std::optional<HostId> host) {
  const size_t hostCount = profile_.trace().hosts.size();
  if (host && *host >= hostCount) {
    throw invalidArgument("There is no host " + std::to_string(*host) + ".");
  }
  if (!host || hostCount == 1) return allHosts_;
  if (!oneHost_ || oneHost_->hosts()[0] != *host) {
    oneHost_ = std::make_unique<Selection>(profile_, host);
  }
  return *oneHost_;
}

std::string Analyses::toolJson(std::string_view name, const ToolOptions& options) {
  Report report = findTool(name).run(selection(options.host), options);
  if (!report.json.empty()) return std::move(report.json);
  JsonWriter out;
  if (!report.bare) out.beginArray();
  for (const Table& table : report.tables) table.writeJson(out);
  if (!report.bare) out.endArray();
  return out.take();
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

}  // namespace tracelane
