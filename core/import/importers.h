#pragma once

#include <memory>
#include <string_view>

#include "core/import/host_draft.h"
#include "core/input/byte_sink.h"
#include "core/input/sniff.h"

namespace tracelane {

// An importer is a sink that fills a draft. It throws where the file gave nothing usable.
std::unique_ptr<ByteSink> xspaceImporter(HostDraft& draft);
std::unique_ptr<ByteSink> legacyTraceImporter(HostDraft& draft);
std::unique_ptr<ByteSink> jsonImporter(HostDraft& draft);

struct ImporterEntry {
  Content content;
  TraceFormat format;
  std::unique_ptr<ByteSink> (*create)(HostDraft&);
};

// Null for content that is not a profile.
const ImporterEntry* findImporter(Content content);

// Tells a device from a host by names such as "/device:GPU:0".
ProcessKind processKindOf(std::string_view name);

// Interns a protobuf text field, within the limit on length and as valid UTF-8.
StringId internText(HostDraft& draft, std::string_view text, uint64_t offset);

// Notes a cut, or refuses the file if no event came before it.
void reportCut(HostDraft& draft, uint64_t offset);

}  // namespace tracelane
