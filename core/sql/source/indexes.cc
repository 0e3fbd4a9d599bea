#include "core/sql/source/indexes.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/query/scope.h"

namespace tracelane::sql {
namespace {

constexpr size_t kTablesKept = 8;
constexpr uint32_t kRowsBetweenPauses = 1024;

void extend(std::vector<IndexRange>& ranges, EventId firstOfRow, IndexRange run) {
  if (!ranges.empty() && ranges.back().from >= firstOfRow) {
    ranges.back().to = run.to;
  } else {
    ranges.push_back(run);
  }
}

}  // namespace

StepRanges::StepRanges(RunModel& model) : model_(&model), scan_(tracksIn(model.trace(), {}), {}) {}

void StepRanges::build() {
  for (HostId host = 0; host < model_->trace().hosts.size(); ++host) model_->membership(host);
  scan_.run([this](const Track& track, uint32_t row, IndexRange indexes) {
    addPiece(track, row, indexes);
  });
}

void StepRanges::addPiece(const Track& track, uint32_t row, IndexRange indexes) {
  const EventId firstOfRow = track.firstIdOfRow[row];
  const Step* current = nullptr;
  IndexRange run{};
  const auto endRun = [&] {
    if (current == nullptr) return;
    extend(byName_[current->name], firstOfRow, run);
    if (current->number) extend(byNumber_[static_cast<double>(*current->number)], firstOfRow, run);
  };
  RowCursor cursor(model_->trace().types, track, row, indexes.from);
  for (uint32_t i = indexes.from; i < indexes.to; ++i) {
    const Event event = cursor.take();
    const Step* step = model_->stepOf(track, event);
    if (step == nullptr) continue;
    if (step != current) {
      endRun();
      current = step;
      run.from = event.id;
    }
    run.to = event.id + 1;
  }
  endRun();
}

void StepRanges::appendOfName(std::string_view name, std::vector<IndexRange>& ids) const {
  const auto found = byName_.find(name);
  if (found != byName_.end()) ids.insert(ids.end(), found->second.begin(), found->second.end());
}

void StepRanges::appendOfNumber(double number, std::vector<IndexRange>& ids) const {
  const auto found = byNumber_.find(number);
  if (found != byNumber_.end()) ids.insert(ids.end(), found->second.begin(), found->second.end());
}

uint64_t HashIndex::withCell(uint64_t hash, Unit unit, double number, std::string_view text) {
  // Adding zero makes the two zeros one.
  const uint64_t bits =
      unit == Unit::kText ? hashBytes(text) : std::bit_cast<uint64_t>(number + 0.0);
  // A whole number has all its bits at the top, and needs two rounds to reach the bottom.
  return mixHash(0, mixHash(hash, bits));
}

HashIndex::HashIndex(const Table& table, std::vector<uint32_t> columns)
    : table_(&table),
      columns_(std::move(columns)),
      firsts_(std::bit_ceil(table.rowCount + 1), kEnd),
      nexts_(table.rowCount),
      rowsLeft_(static_cast<uint32_t>(table.rowCount)) {}

void HashIndex::build() {
  while (rowsLeft_ > 0) {
    const uint32_t row = rowsLeft_ - 1;
    uint64_t hash = 0;
    for (const uint32_t index : columns_) {
      const Column& column = table_->columns[index];
      const Cell cell = column.read(row);
      hash = withCell(hash, column.unit, cell.number(), cell.text());
    }
    nexts_[row] = std::exchange(firsts_[hash & (firsts_.size() - 1)], row);
    if (--rowsLeft_ % kRowsBetweenPauses == 0) pauseIfDue();
  }
}

const HashIndex& IndexedTable::indexOn(const std::vector<uint32_t>& columns) {
  HashIndex& index = indexes.try_emplace(columns, *table, columns).first->second;
  index.build();
  return index;
}

const NameIndex& Indexes::names() {
  if (!names_) names_.emplace(hostSet().trace());
  names_->build();
  return *names_;
}

const StepRanges& Indexes::steps() {
  if (!steps_) steps_.emplace(hostSet().model());
  steps_->build();
  return *steps_;
}

std::shared_ptr<IndexedTable> Indexes::find(const TableDefinition& definition,
                                            const std::string& step) {
  for (const std::shared_ptr<IndexedTable>& entry : tables_) {
    if (entry->definition == &definition && entry->step == step) return entry;
  }
  if (tables_.size() == kTablesKept) tables_.erase(tables_.begin());
  return tables_.emplace_back(std::make_shared<IndexedTable>(IndexedTable{&definition, step}));
}

void Indexes::build(IndexedTable& entry) {
  if (entry.table) return;
  entry.table = buildTable(*entry.definition, {.hostSet = hostSets_->get({}, entry.step),
                                               .step = entry.step,
                                               .checkpoint = &entry.progress});
  entry.progress.reset();
}

}  // namespace tracelane::sql
