#include "core/sql/sqlite/statement.h"

#include <algorithm>

#include "core/base/wording.h"
#include "core/sql/sqlite/errors.h"

namespace tracelane::sql {
namespace {

size_t skipEmptyStatements(std::string_view query, size_t offset) {
  for (offset = skipBlanks(query, offset); query.substr(offset).starts_with(';');)
    offset = skipBlanks(query, offset + 1);
  return offset;
}

// A statement that writes may fail for another reason first, such as a missing table.
bool startsAsWrite(std::string_view query) {
  const std::string_view start = query.substr(skipEmptyStatements(query, 0), 10);
  const auto verbs = {"alter",  "analyze", "attach",  "begin",  "commit",
                      "create", "delete",  "detach",  "drop",   "insert",
                      "pragma", "reindex", "replace", "update", "vacuum"};
  return std::any_of(verbs.begin(), verbs.end(),
                     [&](std::string_view verb) { return findWord(start, verb) == 0; });
}

int bindValue(sqlite3_stmt* statement, int place, const JsonValue& value) {
  switch (value.kind) {
    case JsonValue::Kind::kNull:
      return sqlite3_bind_null(statement, place);
    case JsonValue::Kind::kBool:
      return sqlite3_bind_int(statement, place, value.isTrue() ? 1 : 0);
    case JsonValue::Kind::kNumber:
      if (const auto whole = parseInteger(value.text))
        return sqlite3_bind_int64(statement, place, *whole);
      return sqlite3_bind_double(statement, place, value.number().value_or(0));
    case JsonValue::Kind::kString:
      return sqlite3_bind_text64(statement, place, value.text.data(), value.text.size(),
                                 SQLITE_TRANSIENT, SQLITE_UTF8);
    default:
      throw invalidArgument("A query's parameter is a number, a string, a boolean or null.");
  }
}

// `name` has its sign, as in ":least", and is empty for a bare "?".
const JsonValue* valueFor(const JsonValue& parameters, std::string_view name, size_t index) {
  if (parameters.kind == JsonValue::Kind::kArray)
    return index < parameters.items.size() ? &parameters.items[index] : nullptr;
  for (const JsonValue& value : parameters.items) {
    if (!name.empty() && (value.key == name || value.key == name.substr(1))) return &value;
  }
  return nullptr;
}

bool bindAll(sqlite3_stmt* statement, std::string_view query, const JsonValue& parameters) {
  const auto count = static_cast<size_t>(sqlite3_bind_parameter_count(statement));
  if (parameters.kind == JsonValue::Kind::kArray && parameters.items.size() > count) {
    throw invalidArgument(
        sentence("The query takes {}, and was given {}.",
                 {countText(count, "parameter"), std::to_string(parameters.items.size())}));
  }
  for (size_t i = 0; i < count; ++i) {
    const int place = static_cast<int>(i + 1);
    const char* name = sqlite3_bind_parameter_name(statement, place);
    const JsonValue* value = valueFor(parameters, name != nullptr ? name : "", i);
    if (value == nullptr) {
      const std::string shown = name != nullptr ? name : "?" + std::to_string(place);
      throw invalidQuery(sentence("the parameter {} has no value.", {shown}), query,
                         name != nullptr ? findWord(query, name) : std::nullopt);
    }
    if (bindValue(statement, place, *value) != SQLITE_OK) return false;
  }
  return true;
}

}  // namespace

Statement prepareStatement(const Database& database, const std::string& query,
                           const JsonValue& parameters) {
  if (startsAsWrite(query)) throw onlyReads(query);
  sqlite3_stmt* handle = nullptr;
  const char* tail = nullptr;
  const int status = sqlite3_prepare_v2(database.handle(), query.c_str(), -1, &handle, &tail);
  Statement statement(handle, sqlite3_finalize);
  if (status != SQLITE_OK) return statement;
  if (!statement) throw invalidQuery("the query is empty.", query, {});
  if (sqlite3_stmt_readonly(handle) == 0) throw onlyReads(query);
  const size_t rest = skipEmptyStatements(query, static_cast<size_t>(tail - query.data()));
  if (rest < query.size())
    throw invalidQuery("a query is one statement. Join several with WITH or UNION ALL.", query,
                       rest);
  if (!bindAll(handle, query, parameters))
    throw invalidArgument("A parameter is too long for the query's memory.");
  return statement;
}

}  // namespace tracelane::sql
