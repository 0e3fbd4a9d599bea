#pragma once

#include <span>
#include <string>

#include "core/analysis/needs.h"
#include "core/analysis/summaries/live_memory.h"
#include "core/analysis/summaries/op_tree.h"
#include "core/query/checkpoint.h"
#include "core/tables/table_view.h"

namespace tracelane {

struct TableRequest {
  // The rows that `find(hostSet)` gives, unless only the columns are wanted.
  template <class Find>
  auto rows(Find find) const {
    using Rows = std::decay_t<std::invoke_result_t<Find, HostSet&>>;
    return columnsOnly ? Rows() : Rows(std::invoke(find, hostSet));
  }
  // Whether rows of this step, or with null of no step, are wanted.
  [[nodiscard]] bool wants(const Step* candidate) const {
    return step.empty() || (candidate != nullptr && candidate->isCalled(step));
  }
  // The one value of a column that is wanted, if there is one.
  [[nodiscard]] std::optional<std::string_view> wanted(std::string_view column) const;

  HostSet& hostSet;
  // A name or a number. Empty for all.
  std::string step;
  OpGrouping grouping = OpGrouping::kProgram;
  bool columnsOnly = false;
  // A kind of step, for the mean over its steps. Empty for sums.
  std::string kind;
  // Where a long search for rows may keep its progress. Without it, such a search does not pause.
  Checkpoint* checkpoint = nullptr;
  // For the tables of live memory.
  MomentChoice moment;
  // A table may leave out rows that fail these, where that saves work.
  std::span<const RowQuery::Equality> where;
};

struct TableDefinition {
  std::string_view name;
  std::string_view title;
  // What a row is.
  std::string_view description;
  // From needs.h.
  std::string_view (*missing)(HostSet&);
  // Its columns may point into the host set, but not into the request.
  Table (*build)(const TableRequest&);
  bool takesStep = false;
  bool takesKind = false;
  bool takesMoment = false;
};

std::span<const TableDefinition> allTables();
// Throws for an unknown one.
const TableDefinition& findTable(std::string_view name);
// Throws where the request names a step that the table or the profile lacks.
Table buildTable(const TableDefinition& definition, const TableRequest& request);

}  // namespace tracelane
