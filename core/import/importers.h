#pragma once

// What importers share.

#include <string_view>

#include "core/import/formats.h"
#include "core/import/host_draft.h"

namespace tracelane {

template <class Importer>
std::unique_ptr<ByteSink> makeImporter(HostDraft& draft) {
  return std::make_unique<Importer>(draft);
}

// Tells a device from a host by names such as "/device:GPU:0".
ProcessKind processKindOf(std::string_view name);

// Interns a protobuf text field, within the limit on length and as valid UTF-8.
StringId internText(HostDraft& draft, std::string_view text, uint64_t offset);

// Notes a cut, or refuses the file if no event came before it.
void reportCut(HostDraft& draft, uint64_t offset);
// The same for damage that ends the reading.
void reportDamage(HostDraft& draft, uint64_t offset, std::string_view what);

}  // namespace tracelane
