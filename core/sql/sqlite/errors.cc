#include "core/sql/sqlite/errors.h"

#include <algorithm>
#include <cctype>

#include "core/base/text.h"
#include "core/base/wording.h"

namespace tracelane::sql {
namespace {

constexpr size_t kMostMessageBytes = 300;

bool isWordByte(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

size_t pastNext(std::string_view query, std::string_view end, size_t from) {
  const size_t found = query.find(end, from);
  return found == std::string_view::npos ? query.size() : found + end.size();
}

std::string listOf(const auto& items, auto nameOf) {
  std::string list;
  for (const auto& item : items) list.append(list.empty() ? "" : ", ").append(item.*nameOf);
  return list;
}

std::string columnsOfNamedTables(const Database& database) {
  std::string text;
  for (const TableSchema& table : database.tables()) {
    if (!table.columns.empty())
      text +=
          sentence(" The table {} has {}.", {table.name, listOf(table.columns, &ColumnSchema::id)});
  }
  return text;
}

}  // namespace

size_t skipBlanks(std::string_view query, size_t offset) {
  while (offset < query.size()) {
    const std::string_view rest = query.substr(offset);
    if (isSpace(rest[0])) {
      ++offset;
    } else if (rest.starts_with("--")) {
      offset = pastNext(query, "\n", offset);
    } else if (rest.starts_with("/*")) {
      offset = pastNext(query, "*/", offset + 2);
    } else {
      break;
    }
  }
  return offset;
}

std::optional<size_t> findWord(std::string_view query, std::string_view word) {
  for (size_t at = skipBlanks(query, 0); at + word.size() <= query.size() && !word.empty();) {
    const size_t end = at + word.size();
    if (sqlite3_strnicmp(&query[at], word.data(), static_cast<int>(word.size())) == 0 &&
        (at == 0 || !isWordByte(query[at - 1])) &&
        (end == query.size() || !isWordByte(query[end]))) {
      return at;
    }
    at = skipBlanks(query, query[at] == '\'' ? pastNext(query, "'", at + 1) : at + 1);
  }
  return {};
}

Error invalidQuery(std::string message, std::string_view query, std::optional<size_t> offset) {
  if (offset) {
    size_t line = 1;
    size_t column = 1;
    for (const char c : query.substr(0, *offset)) {
      if (c == '\n') ++line;
      const bool startsCharacter = (c & 0xc0) != 0x80;
      column = c == '\n' ? 1 : column + (startsCharacter ? 1 : 0);
    }
    message =
        sentence("Line {}, column {}: {}", {std::to_string(line), std::to_string(column), message});
  }
  return {"invalid-query", capitalized(std::move(message)), offset};
}

Error onlyReads(std::string_view query) {
  return invalidQuery(
      "a query can only read, with SELECT, WITH or VALUES. `tracelane table` lists the tables and "
      "their columns.",
      query, skipBlanks(query, 0));
}

Error lastErrorOf(const Database& database, std::string_view query) {
  const std::string_view complaint = sqlite3_errmsg(database.handle());
  if (sqlite3_errcode(database.handle()) == SQLITE_AUTH) return onlyReads(query);

  std::optional<size_t> offset;
  const size_t colon = complaint.rfind(": ");
  if (const int given = sqlite3_error_offset(database.handle()); given >= 0) {
    offset = std::min(static_cast<size_t>(given), query.size());
  } else if (complaint == "incomplete input") {
    offset = query.find_last_not_of(" \t\r\n") + 1;
  } else if (colon != std::string_view::npos) {
    offset = findWord(query, complaint.substr(colon + 2));
  }

  std::string message = excerpt(complaint, kMostMessageBytes) + ".";
  if (complaint.starts_with("no such table")) {
    message += " The tables are " + listOf(database.tables(), &TableSchema::name) + ".";
  } else if (complaint.starts_with("no such column")) {
    const bool isQuoted = offset && query.substr(*offset).starts_with('"');
    message += (isQuoted ? " Text goes in single quotes." : "") + columnsOfNamedTables(database);
  }
  return invalidQuery(std::move(message), query, offset);
}

}  // namespace tracelane::sql
