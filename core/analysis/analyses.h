#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/analysis/alignment.h"
#include "core/analysis/tools/tool.h"

namespace tracelane {

// The way into all that is derived from one trace. It keeps what one answer leaves for the next.
class Analyses {
 public:
  explicit Analyses(Trace& trace)
      : profile_(trace), allHosts_(profile_, {}), wallClocks_(currentClocks(trace)) {}
  // Selections point at the profile.
  Analyses(const Analyses&) = delete;
  Analyses& operator=(const Analyses&) = delete;

  Profile& profile() { return profile_; }
  Derived& derived() { return profile_.derived(); }
  // One host, or all of them. Asking for another host ends the life of the last one's.
  Selection& selection(std::optional<HostId> host = {});

  // These throw for an unknown tool, host or table.
  std::string toolJson(std::string_view name, const ToolOptions& options = {});
  // An array of the tool's tables, whatever the shape of its own reply.
  std::string toolTablesJson(std::string_view name, const ToolOptions& options = {});
  // The tool's main table, or the one at an index.
  std::string toolCsv(std::string_view name, const ToolOptions& options = {},
                      std::optional<size_t> table = {});

  void alignByWallClock() { derived().setClocks(wallClocks_); }
  // Refines the wall clocks. Where no collectives match, nothing moves and this gives false.
  bool alignByCollectives();
  void alignByStep(std::string_view step) { derived().setClocks(clocksByStep(derived(), step)); }
  void moveHost(HostId host, Picos offset);

 private:
  void checkHost(HostId host) const;

  Profile profile_;
  Selection allHosts_;
  std::unique_ptr<Selection> oneHost_;
  // As the files gave them.
  Clocks wallClocks_;
};

}  // namespace tracelane
