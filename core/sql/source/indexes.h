#pragma once

// What queries build when they first need it, and leave for the next. Building may pause.

#include <map>
#include <memory>
#include <optional>

#include "core/analysis/tables/catalog.h"
#include "core/query/row_scan.h"
#include "core/store/name_index.h"

namespace tracelane::sql {

// For each step, the ids from its first to its last event in each row that has any.
class StepRanges {
 public:
  explicit StepRanges(RunModel& model);

  void build();
  // They come in no order, and may overlap.
  void appendOfName(std::string_view name, std::vector<IndexRange>& ids) const;
  void appendOfNumber(double number, std::vector<IndexRange>& ids) const;

 private:
  void addPiece(const Track& track, uint32_t row, IndexRange indexes);

  RunModel* model_;
  RowScan scan_;
  std::map<std::string, std::vector<IndexRange>, std::less<>> byName_;
  std::map<double, std::vector<IndexRange>> byNumber_;
};

// Chains the rows whose cells in some columns hash alike. SQLite makes no index of its own for a
// virtual table, so a join would otherwise read the whole table for each row.
class HashIndex {
 public:
  static constexpr uint32_t kEnd = UINT32_MAX;

  static uint64_t withCell(uint64_t hash, Unit unit, double number, std::string_view text);

  HashIndex(const Table& table, std::vector<uint32_t> columns);

  void build();
  // Rows come in their table's order.
  [[nodiscard]] uint32_t first(uint64_t hash) const { return firsts_[hash & (firsts_.size() - 1)]; }
  [[nodiscard]] uint32_t next(uint32_t row) const { return nexts_[row]; }

 private:
  const Table* table_;
  std::vector<uint32_t> columns_;
  std::vector<uint32_t> firsts_;
  std::vector<uint32_t> nexts_;
  uint32_t rowsLeft_;
};

struct IndexedTable {
  const HashIndex& indexOn(const std::vector<uint32_t>& columns);

  const TableDefinition* definition;
  std::string step;
  Checkpoint progress;
  std::optional<Table> table;
  std::map<std::vector<uint32_t>, HashIndex> indexes;
};

class Indexes {
 public:
  explicit Indexes(HostSetCache& hostSets) : hostSets_(&hostSets) {}

  [[nodiscard]] HostSet& hostSet() const { return hostSets_->get(); }

  const NameIndex& names();
  [[nodiscard]] bool hasNames() const { return names_ && names_->isBuilt(); }
  const StepRanges& steps();

  // The table is not there until `build` has returned. `step` is empty for all.
  std::shared_ptr<IndexedTable> find(const TableDefinition& definition, const std::string& step);
  void build(IndexedTable& entry);

 private:
  HostSetCache* hostSets_;
  std::optional<NameIndex> names_;
  std::optional<StepRanges> steps_;
  // The latest last.
  std::vector<std::shared_ptr<IndexedTable>> tables_;
};

}  // namespace tracelane::sql
