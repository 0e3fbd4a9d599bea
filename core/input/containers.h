#pragma once

// The wrappers that a profile may come in. Each unwraps into another sink.

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/base/error.h"
#include "core/base/notes.h"
#include "core/input/byte_sink.h"

namespace tracelane {

class ExpansionBudget;

// Gives the sink for an archive's next file. The name is only ever a label, never a path to open.
// An entry that cannot be unpacked comes with its refusal, and what is written to it is ignored.
using EntryOpener = std::function<std::unique_ptr<ByteSink>(
    const std::string& name, int64_t modifiedMs, const std::optional<Error>& refusal)>;

// Cuts and damage become notes, after all that came before them has been passed on.
// `gzipReader` takes a bare zlib stream too.
std::unique_ptr<ByteSink> gzipReader(std::unique_ptr<ByteSink> out, ExpansionBudget& budget,
                                     Notes& notes);
std::unique_ptr<ByteSink> zstdReader(std::unique_ptr<ByteSink> out, ExpansionBudget& budget,
                                     Notes& notes);
std::unique_ptr<ByteSink> zipReader(EntryOpener open, ExpansionBudget& budget, Notes& notes);
std::unique_ptr<ByteSink> tarReader(EntryOpener open, Notes& notes);
std::unique_ptr<ByteSink> utf16Reader(std::unique_ptr<ByteSink> out, bool bigEndian, Notes& notes);

}  // namespace tracelane
