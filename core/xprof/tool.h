#pragma once

// To add a tool, define a Tool in a new file of this folder and list it in tool.cc.

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/host_set.h"
#include "core/xprof/replies.h"
#include "core/xprof/table.h"

namespace tracelane {

struct Report {
  std::vector<Table> tables;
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
  // What the profile lacks and how to record it. Empty where the tool has its data. It must be
  // quick, since listing the tools asks each of them.
  std::string_view (*missing)(HostSet&);
  // Where data is missing, gives its usual shape with no rows.
  Report (*run)(HostSet&, const ToolOptions&);
};

std::span<const Tool* const> allTools();
// Also knows former names. Throws for an unknown one.
const Tool& findTool(std::string_view name);

// The reply of a tool that has a single table, which comes outside any array.
Report singleTable(Table table);

// Two common answers to `missing`.
std::string_view missingSteps(HostSet& hostSet);
std::string_view missingOps(HostSet& hostSet);

}  // namespace tracelane
