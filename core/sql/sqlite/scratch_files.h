#pragma once

namespace tracelane::sql {

// Registers the only file system that a query has, and gives its name. It opens nothing by name.
// Its nameless files lie in memory, and count against the query's limit.
//
// With files to spill to, SQLite sorts in short runs and merges them row by row. Without, a sort is
// one step, which could not pause.
const char* scratchFileSystem();

}  // namespace tracelane::sql
