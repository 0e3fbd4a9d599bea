#pragma once

#include <map>
#include <memory>

#include "core/sql/source/indexes.h"
#include "core/sql/source/scan.h"

namespace tracelane::sql {

// Answers one query's requests from the typed tables.
class TableSource final : public Source {
 public:
  // With a step's name or number, the tables that take a step have that one alone. Throws for an
  // unknown step.
  TableSource(std::shared_ptr<Indexes> indexes, std::string step);

  std::string_view answer(std::string_view request) override;

 private:
  struct OpenScan {
    uint32_t table = UINT32_MAX;
    std::unique_ptr<Scan> scan;
  };

  uint32_t respond(const Request& request, std::string_view body);
  std::string describe(const TableDefinition& definition);
  void open(const Request& request, std::string_view body);
  uint32_t readCells(const Request& request);
  std::string notes();

  std::shared_ptr<Indexes> indexes_;
  std::string step_;
  // By their place in the catalog.
  std::map<uint32_t, std::shared_ptr<IndexedTable>> tables_;
  std::vector<OpenScan> scans_;
  std::vector<Filter> filters_;
  std::string response_;
};

}  // namespace tracelane::sql
