#include "core/xprof/replies.h"

#include "core/base/error.h"
#include "core/xprof/tool.h"

namespace tracelane {

namespace {

std::string tablesJson(const std::vector<DataTable>& tables, bool bare) {
  JsonWriter out;
  if (!bare) out.beginArray();
  for (const DataTable& table : tables) table.writeJson(out);
  if (!bare) out.endArray();
  return out.take();
}

}  // namespace

std::string toolJson(HostSet& hostSet, std::string_view name, const ToolOptions& options) {
  Report report = findTool(name).run(hostSet, options);
  return report.json.empty() ? tablesJson(report.tables, report.bare) : std::move(report.json);
}

std::string toolTablesJson(HostSet& hostSet, std::string_view name, const ToolOptions& options) {
  return tablesJson(findTool(name).run(hostSet, options).tables, false);
}

std::string toolCsv(HostSet& hostSet, std::string_view name, const ToolOptions& options,
                    std::optional<size_t> table) {
  const Report report = findTool(name).run(hostSet, options);
  if (table && *table >= report.tables.size()) {
    throw invalidArgument("The tables of " + std::string(name) + " are numbered from 0 to " +
                          std::to_string(report.tables.size() - 1) + ".");
  }
  return report.tables[table.value_or(report.mainTable)].csv();
}

}  // namespace tracelane
