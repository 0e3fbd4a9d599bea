#include "core/tables/table_view.h"

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/base/time_slice.h"
#include "core/tables/writers.h"

namespace tracelane {
namespace {

constexpr size_t kRowsBetweenPauses = 512;

const Column& columnOf(const Table& table, std::string_view id) {
  std::string ids;
  for (const Column& column : table.columns) {
    if (column.id == id) return column;
    ids.append(ids.empty() ? "" : ", ").append(column.id);
  }
  throw invalidArgument("There is no column \"" + excerpt(id) + "\". The columns are " + ids + ".");
}

}  // namespace

TablePage TablePage::of(const Table& table) { return TableView(table, {}).page({}, 0, SIZE_MAX); }

TableView::TableView(const Table& table, RowQuery query)
    : table_(&table), query_(std::move(query)) {
  for (const RowQuery::Equality& equality : query_.where) {
    whereColumns_.push_back(&columnOf(table, equality.column));
  }
  for (std::string_view rest = query_.filter; !rest.empty();) {
    const std::string_view word = trimmed(takePart(rest, " "));
    if (!word.empty()) words_.push_back(foldCase(word));
  }
  if (!query_.sort.empty()) sortColumn_ = &columnOf(table, query_.sort);
}

bool TableView::keepsAll() const {
  return whereColumns_.empty() && words_.empty() && sortColumn_ == nullptr;
}

bool TableView::keeps(size_t row) const {
  for (size_t i = 0; i < whereColumns_.size(); ++i) {
    if (cellText(*whereColumns_[i], row) != query_.where[i].text) return false;
  }
  return std::all_of(words_.begin(), words_.end(), [&](const std::string& word) {
    const bool mayBeNumber = word.find_first_not_of("0123456789.-") == std::string::npos;
    return std::any_of(table_->columns.begin(), table_->columns.end(), [&](const Column& column) {
      const bool searched =
          column.unit == Unit::kText || (mayBeNumber && column.unit != Unit::kEvent);
      return searched && contains(foldCase(cellText(column, row)), word);
    });
  });
}

double TableView::sortKey(size_t row) {
  const Cell cell = sortColumn_->read(row);
  if (sortColumn_->unit != Unit::kText) return cell.number();
  if (cell.text().empty()) return kUnknown;
  const auto next = static_cast<uint32_t>(texts_.size());
  return texts_.try_emplace(std::string(cell.text()), next).first->second;
}

void TableView::rankTexts() {
  std::vector<std::string> folded(texts_.size());
  for (const auto& [text, number] : texts_) folded[number] = foldCase(text);
  texts_ = {};
  const std::vector<uint32_t> order = sortedIndexes(
      folded.size(), [&](uint32_t a, uint32_t b) { return naturalLess(folded[a], folded[b]); });
  std::vector<uint32_t> ranks(order.size());
  for (uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  for (double& key : keys_) {
    if (std::isfinite(key)) key = ranks[static_cast<size_t>(key)];
  }
}

void TableView::complete() {
  if (isComplete_) return;
  while (nextRow_ < table_->rowCount) {
    if (keeps(nextRow_)) {
      if (sortColumn_ != nullptr) keys_.push_back(sortKey(nextRow_));
      rows_.push_back(static_cast<uint32_t>(nextRow_));
    }
    if (++nextRow_ % kRowsBetweenPauses == 0) pauseIfDue();
  }
  isComplete_ = true;
  if (sortColumn_ == nullptr) return;
  if (sortColumn_->unit == Unit::kText) rankTexts();
  for (double& key : keys_) {
    if (query_.descending) key = -key;
    if (!std::isfinite(key)) key = INFINITY;
  }
  permute(rows_, ascendingIndexes(keys_));
  keys_ = {};
}

size_t TableView::rowCount() {
  if (keepsAll()) return table_->rowCount;
  complete();
  return rows_.size();
}

TablePage TableView::page(const std::vector<std::string>& columnIds, size_t offset, size_t limit) {
  TablePage page;
  for (const std::string& id : columnIds) page.columns.push_back(&columnOf(*table_, id));
  if (columnIds.empty()) {
    for (const Column& column : table_->columns) page.columns.push_back(&column);
  }
  const size_t first = std::min(offset, rowCount());
  page.rows.resize(std::min(limit, rowCount() - first));
  std::iota(page.rows.begin(), page.rows.end(), static_cast<uint32_t>(first));
  if (!keepsAll()) {
    for (uint32_t& row : page.rows) row = rows_[row];
  }
  return page;
}

}  // namespace tracelane
