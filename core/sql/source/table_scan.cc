#include "core/sql/source/table_scan.h"

#include <utility>

namespace tracelane::sql {
namespace {

class TableScan final : public Scan {
 public:
  TableScan(Indexes& indexes, std::shared_ptr<IndexedTable> entry)
      : indexes_(&indexes), entry_(std::move(entry)) {}

  void open(const Plan&, const std::vector<Filter>& filters) override {
    indexes_->build(*entry_);
    std::vector<uint32_t> columns;
    uint64_t hash = 0;
    for (const Filter& filter : filters) {
      if (filter.test != Test::kEquals) continue;
      columns.push_back(filter.column);
      hash = HashIndex::withCell(hash, entry_->table->columns[filter.column].unit, filter.number,
                                 filter.text);
    }
    index_ = columns.empty() ? nullptr : &entry_->indexOn(columns);
    nextRow_ = index_ != nullptr ? index_->first(hash) : 0;
  }

  uint32_t nextBatch() override {
    rows_.clear();
    while (nextRow_ < entry_->table->rowCount && rows_.size() < kBatchRows) {
      rows_.push_back(nextRow_);
      nextRow_ = index_ != nullptr ? index_->next(nextRow_) : nextRow_ + 1;
    }
    return static_cast<uint32_t>(rows_.size());
  }

  uint32_t rowId(uint32_t place) override { return rows_[place]; }

  void readCells(uint32_t index, uint32_t first, uint32_t count, CellWriter& out) override {
    const Column& column = entry_->table->columns[index];
    const bool mayBeNull = isNullWhenEmpty(column.id);
    for (uint32_t i = first; i < first + count && !out.isFull(); ++i)
      out.add(column.read(rows_[i]), column.unit, mayBeNull);
  }

 private:
  Indexes* indexes_;
  std::shared_ptr<IndexedTable> entry_;
  const HashIndex* index_ = nullptr;
  uint32_t nextRow_ = 0;
  std::vector<uint32_t> rows_;
};

}  // namespace

std::unique_ptr<Scan> scanOfTable(Indexes& indexes, std::shared_ptr<IndexedTable> table) {
  return std::make_unique<TableScan>(indexes, std::move(table));
}

}  // namespace tracelane::sql
