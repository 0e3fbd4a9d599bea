#pragma once

// To add a tool, define a Tool in a new file of this folder and list it in tool.cc.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/analysis/needs.h"
#include "core/model/host_set.h"
#include "core/xprof/data_table.h"
#include "core/xprof/replies.h"

namespace tracelane {

struct Report {
  std::vector<DataTable> tables;
  // The one that CSV gives unless another is asked for.
  size_t mainTable = 0;
  // The reply is the one table, outside any array.
  bool bare = false;
  // The reply, where it is not made of the tables.
  std::string json;
};

struct Tool {
  std::string_view name;
  std::string_view title;
  // From needs.h.
  std::string_view (*missing)(HostSet&);
  // Where data is missing, gives its usual shape with no rows.
  Report (*run)(HostSet&, const ToolOptions&);
};

std::span<const Tool* const> allTools();
// Also knows former names. Throws for an unknown one.
const Tool& findTool(std::string_view name);

// The reply of a tool that has a single table, which comes outside any array.
Report singleTable(DataTable table);

// "TPU", "GPU" or "CPU_ONLY".
std::string_view hardwareTypeOf(HostSet& hostSet);

}  // namespace tracelane
