#pragma once

#include <string>

#include "core/analysis/tables/catalog.h"
#include "core/tables/table_view.h"

namespace tracelane {

// A table with one query's answer.
struct OpenTable {
  struct Key {
    const TableDefinition* definition;
    std::optional<HostId> host;
    std::string step;
    OpGrouping grouping;
    RowQuery query;
    std::string kind;
    MomentChoice moment;

    bool operator==(const Key&) const = default;
  };

  OpenTable(Key openedKey, Table built)
      : key(std::move(openedKey)), table(std::move(built)), view(table, key.query) {}
  // The view points at the table.
  OpenTable(const OpenTable&) = delete;
  OpenTable& operator=(const OpenTable&) = delete;

  Key key;
  Table table;
  TableView view;
};

}  // namespace tracelane
