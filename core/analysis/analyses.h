#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/analysis/tools/tool.h"

namespace tracelane {

// The way into all that is derived from one trace. It keeps what one answer leaves for the next.
class Analyses {
 public:
  explicit Analyses(Trace& trace) : profile_(trace), allHosts_(profile_, {}) {}
  // Selections point at the profile.
  Analyses(const Analyses&) = delete;
  Analyses& operator=(const Analyses&) = delete;

  Profile& profile() { return profile_; }
  Derived& derived() { return profile_.derived(); }
  // One host, or all of them. Asking for another host ends the life of the last one's.
  Selection& selection(std::optional<HostId> host = {});

  // These throw for an unknown tool, host or table.
  std::string toolJson(std::string_view name, const ToolOptions& options = {});
  // The tool's main table, or the one at an index.
  std::string toolCsv(std::string_view name, const ToolOptions& options = {},
                      std::optional<size_t> table = {});

 private:
  Profile profile_;
  Selection allHosts_;
  std::unique_ptr<Selection> oneHost_;
};

}  // namespace tracelane
