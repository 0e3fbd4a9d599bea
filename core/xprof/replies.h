#pragma once

#include <optional>
#include <string>

#include "core/model/host_set.h"

namespace tracelane {

// The replies of XProf's tools. These throw for an unknown tool or table.

struct ToolOptions {
  std::string_view groupBy;
  // With what XProf's own pages need beside the figures.
  bool forFrontEnd = false;
};

std::string toolJson(HostSet& hostSet, std::string_view name, const ToolOptions& options = {});
// An array of the tool's tables, whatever the shape of its own reply.
std::string toolTablesJson(HostSet& hostSet, std::string_view name,
                           const ToolOptions& options = {});
// The tool's main table, or the one at an index.
std::string toolCsv(HostSet& hostSet, std::string_view name, const ToolOptions& options = {},
                    std::optional<size_t> table = {});

}  // namespace tracelane
