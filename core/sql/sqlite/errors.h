#pragma once

#include "core/sql/sqlite/database.h"

namespace tracelane::sql {

// `offset` is a byte of the query. The message gains its line and column.
Error invalidQuery(std::string message, std::string_view query, std::optional<size_t> offset);
Error onlyReads(std::string_view query);
// What SQLite last complained of, with its place and what there is to choose from.
Error lastErrorOf(const Database& database, std::string_view query);

// The first byte from `offset` on that is neither space nor comment.
size_t skipBlanks(std::string_view query, size_t offset);
// Where a name first stands as a whole word, outside texts and comments.
std::optional<size_t> findWord(std::string_view query, std::string_view word);

}  // namespace tracelane::sql
