#pragma once

#include <string>
#include <vector>

#include "core/sql/wire.h"
#include "core/tables/table.h"

namespace tracelane::sql {

struct Filter {
  uint32_t column;
  Test test;
  double number;
  std::string_view text;
};

// Lays out the body of an answer to kReadCells.
class CellWriter {
 public:
  // `out` already holds the header.
  CellWriter(std::string& out, uint32_t count)
      : out_(&out), bodyStart_(out.size()), nextCell_(out.size()) {
    out.resize(out.size() + count * kCellBytes);
  }

  void addNumber(double number) { put(number); }
  void add(const Cell& cell, Unit unit, bool isNullWhenEmpty) {
    if (unit != Unit::kText) return put(cell.number());
    const std::string_view text = cell.text();
    if (text.empty() && isNullWhenEmpty) return put(TextCell{0, TextCell::kNull});
    // A run of one text is sent once.
    if (text.size() != last_.size ||
        !sameBytes(text.data(), out_->data() + bodyStart_ + last_.offset, text.size())) {
      last_ = {static_cast<uint32_t>(out_->size() - bodyStart_),
               static_cast<uint32_t>(text.size())};
      out_->append(text);
    }
    put(last_);
  }

  [[nodiscard]] bool isFull() const { return out_->size() > kMostBytes; }
  [[nodiscard]] uint32_t count() const {
    return static_cast<uint32_t>((nextCell_ - bodyStart_) / kCellBytes);
  }

 private:
  static constexpr size_t kMostBytes = size_t{256} << 10;

  void put(auto cell) {
    store(out_->data() + nextCell_, cell);
    nextCell_ += kCellBytes;
  }

  std::string* out_;
  size_t bodyStart_;
  size_t nextCell_;
  TextCell last_{0, 0};
};

// One of SQLite's cursors. A join opens it again for each row of the outer table.
class Scan {
 public:
  Scan() = default;
  Scan(const Scan&) = delete;
  Scan& operator=(const Scan&) = delete;
  virtual ~Scan() = default;

  // Both may pause, and are then called again.
  virtual void open(const Plan& plan, const std::vector<Filter>& filters) = 0;
  virtual uint32_t nextBatch() = 0;

  // These take places in the batch. A row's id is the same in every scan of its table.
  virtual uint32_t rowId(uint32_t place) = 0;
  virtual void readCells(uint32_t column, uint32_t first, uint32_t count, CellWriter& out) = 0;
};

// Typed tables have no null text. In SQL, a row outside all steps needs one.
inline bool isNullWhenEmpty(std::string_view columnId) {
  return columnId == "step" || columnId == "step_kind";
}

}  // namespace tracelane::sql
