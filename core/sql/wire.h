#pragma once

// What SQLite's virtual tables ask of the trace. The two lie in different Wasm modules, so that
// SQLite loads on first use and runs in a memory of its own. All that passes between them is these
// messages: a header, and then a body.

#include <cstdint>
#include <string>
#include <string_view>

#include "core/base/bytes.h"

namespace tracelane::sql {

enum class Verb : uint32_t {
  // Gives a JSON array of names. A table is known by its place there.
  kListTables,
  // Gives JSON for the table `subject`: {rows, columns: [{id, unit, equalRows, ...}]}.
  kDescribe,
  // Starts the scan of the table `subject` afresh. The body is a Plan, and its Conditions.
  kOpen,
  // Moves the scan to its next batch of rows, and gives their count. A short batch is the last.
  kNextBatch,
  // Gives up to `count` cells of the column `subject`, from the row `first` of the batch on. The
  // body has eight bytes for each, a double or a TextCell, and then the texts.
  kReadCells,
  // Only pauses, if the time for that has come.
  kYield,
  // Gives a JSON array of sentences about the tables that were read.
  kNotes,
};

// As the column of kReadCells: a number that tells the table's rows apart.
constexpr uint32_t kRowIdColumn = UINT32_MAX;

struct Request {
  Verb verb;
  // Small numbers that the asker chooses.
  uint32_t scan = 0;
  uint32_t subject = 0;
  uint32_t first = 0;
  uint32_t count = 0;
};

enum class Status : uint32_t {
  kDone,
  // Ask the same again, after others have had their turn.
  kPaused,
  // The body is an error's code, a space, and its message.
  kFailed,
};

struct Response {
  Status status = Status::kDone;
  uint32_t count = 0;
};

enum class Order : uint32_t { kNatural, kByName, kByNameDescending };

struct Plan {
  // A bit for each column that may be read.
  uint64_t columns;
  Order order;
  uint32_t conditionCount;
};

enum class Test : uint32_t { kEquals, kAtLeast, kAtMost, kContains };

// A scan gives every row that meets all its conditions, and may give others: SQLite tests each row
// again. For a column of text, the text follows.
struct Condition {
  uint32_t column;
  Test test;
  double number;
  uint64_t textBytes;
};

struct TextCell {
  static constexpr uint32_t kNull = UINT32_MAX;

  // From the start of the body.
  uint32_t offset;
  uint32_t size;
};

constexpr size_t kCellBytes = 8;
constexpr uint32_t kBatchRows = 1024;

template <class Part>
void append(std::string& message, const Part& part) {
  message.append(reinterpret_cast<const char*>(&part), sizeof part);
}

template <class Part>
Part take(std::string_view& message) {
  const auto part = load<Part>(message.data());
  message.remove_prefix(sizeof part);
  return part;
}

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // The response lasts until the next request. Failures come as responses.
  virtual std::string_view answer(std::string_view request) = 0;
};

}  // namespace tracelane::sql
