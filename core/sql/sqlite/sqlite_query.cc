#include <algorithm>
#include <utility>

#include "core/base/time_slice.h"
#include "core/base/wording.h"
#include "core/sql/query.h"
#include "core/sql/sqlite/errors.h"
#include "core/sql/sqlite/pausing.h"
#include "core/sql/sqlite/result.h"
#include "core/sql/sqlite/statement.h"
#include "core/tables/writers.h"

namespace tracelane::sql {
namespace {

constexpr double kDefaultMemoryBytes = 1 << 30;
constexpr double kMostMemoryBytes = 3.0 * (1 << 30);
// It has to become one string in JavaScript, where the most is 512 MiB.
constexpr size_t kMostAnswerBytes = size_t{256} << 20;
constexpr size_t kRowsBetweenYields = 64;

class SqliteQuery final : public Query {
 public:
  SqliteQuery(const JsonValue& parameters, Source& source)
      : parameters_(parameters),
        text_(parameters["query"].text),
        limit_(static_cast<size_t>(
            std::min<double>(parameters["limit"].number().value_or(INFINITY), UINT32_MAX))),
        mostBytes_(static_cast<sqlite3_int64>(
            std::clamp(parameters["maxMemoryBytes"].number().value_or(kDefaultMemoryBytes), 1.0,
                       kMostMemoryBytes))),
        channel_(source) {}

  void run(JsonWriter& out) override {
    try {
      if (!result_) prepare();
      if (statement_) collectRows();
      writeRows();
      writeAnswer(out);
    } catch (const std::bad_alloc&) {
      throw outOfMemory();
    } catch (const std::length_error&) {
      throw outOfMemory();
    }
  }

 private:
  [[nodiscard]] Error outOfMemory() const {
    return {"out-of-memory",
            sentence("The query needs more than {} of memory. Narrow it with WHERE or LIMIT, or "
                     "sum with GROUP BY.",
                     {bytesText(static_cast<double>(mostBytes_))})};
  }

  [[noreturn]] void fail() {
    if (channel_.failure) throw *std::move(channel_.failure);
    const int code = sqlite3_extended_errcode(database_->handle());
    if (code == SQLITE_NOMEM || code == SQLITE_IOERR_NOMEM) throw outOfMemory();
    throw lastErrorOf(*database_, text_);
  }

  // SQLite gets what the result leaves.
  void limitMemory(size_t heldBytes) const {
    const sqlite3_int64 left = mostBytes_ - static_cast<sqlite3_int64>(heldBytes);
    if (left <= sqlite3_memory_used()) throw outOfMemory();
    sqlite3_hard_heap_limit64(left);
    sqlite3_soft_heap_limit64(left);
  }

  void prepare() {
    limitMemory(0);
    database_.emplace(channel_);
    statement_ = prepareStatement(*database_, text_, parameters_["parameters"]);
    if (!statement_) fail();
    result_.emplace(statement_.get());
  }

  void collectRows() {
    const bool needsAll = !parameters_["sort"].text.empty();
    for (;;) {
      limitMemory(result_->sizeBytes());
      const int status = stepUntilPause(statement_.get(), channel_);
      if (status == SQLITE_BUSY) throw Paused{};
      if (status == SQLITE_DONE) break;
      if (status != SQLITE_ROW) fail();
      if (result_->rowCount() == limit_ && !needsAll) {
        isTruncated_ = true;
        break;
      }
      result_->addRow(statement_.get());
      if (result_->rowCount() % kRowsBetweenYields == 0) channel_.yield();
    }
    statement_.reset();
    isTruncated_ |= result_->rowCount() > limit_;
    view_.emplace(result_->table(), RowQuery{.sort = parameters_["sort"].text,
                                             .descending = parameters_["descending"].isTrue()});
    if (wantsCsv()) {
      csv_ = csvOf(TableView(result_->table(), {}).page({}, 0, 0), CsvStyle::kPlain);
      csvHeaderBytes_ = csv_.size();
    }
    rows_.beginArray();
  }

  [[nodiscard]] bool wantsCsv() const { return parameters_["csv"].isTrue(); }

  void writeRows() {
    const size_t total = std::min(result_->rowCount(), limit_);
    while (writtenRows_ < total) {
      const TablePage page =
          view_->page({}, writtenRows_, std::min(kRowsBetweenYields, total - writtenRows_));
      if (wantsCsv()) {
        csv_.append(csvOf(page, CsvStyle::kPlain), csvHeaderBytes_);
      } else {
        for (const uint32_t row : page.rows) result_->writeRow(rows_, row);
      }
      writtenRows_ += page.rows.size();
      const size_t answerBytes = csv_.size() + rows_.sizeBytes();
      if (answerBytes > kMostAnswerBytes) {
        throw Error("limit-exceeded",
                    sentence("The query's answer is larger than {}. Narrow it, or write the whole "
                             "table as Parquet.",
                             {bytesText(kMostAnswerBytes)}));
      }
      limitMemory(result_->sizeBytes() + answerBytes);
      if (writtenRows_ < total) channel_.yield();
    }
  }

  void writeAnswer(JsonWriter& out) {
    const JsonValue notes = channel_.askForJson({Verb::kNotes});
    result_->writeColumns(out.beginObject().key("columns"));
    view_.reset();
    result_.reset();
    out.key("rows").raw(rows_.endArray().take());
    if (wantsCsv()) out.field("csv", csv_);
    notes.write(out.field("truncated", isTruncated_).key("notes"));
    out.endObject();
  }

  JsonValue parameters_;
  std::string text_;
  size_t limit_;
  sqlite3_int64 mostBytes_;

  Channel channel_;
  std::optional<Database> database_;
  // Null again once it has given its rows.
  Statement statement_{nullptr, sqlite3_finalize};
  std::optional<Result> result_;
  bool isTruncated_ = false;

  std::optional<TableView> view_;
  size_t writtenRows_ = 0;
  JsonWriter rows_;
  std::string csv_;
  size_t csvHeaderBytes_ = 0;
};

}  // namespace

std::unique_ptr<Query> startQuery(const JsonValue& parameters, Source& source) {
  return std::make_unique<SqliteQuery>(parameters, source);
}

}  // namespace tracelane::sql
