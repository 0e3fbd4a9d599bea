#pragma once

#include "core/import/perfetto/sequence.h"

namespace tracelane {

// One DebugAnnotation as an argument. A dictionary or an array becomes JSON text.
RawArg readAnnotation(std::string_view message, const Sequence& sequence, HostDraft& draft,
                      uint64_t offset);

}  // namespace tracelane
