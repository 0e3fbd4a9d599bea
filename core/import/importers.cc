#include "core/import/importers.h"

#include "core/base/limits.h"
#include "core/base/note_types.h"
#include "core/base/text.h"

namespace tracelane {

ProcessKind processKindOf(std::string_view name) {
  if (contains(name, "/device:GPU:")) return ProcessKind::kGpu;
  if (contains(name, "/device:TPU:")) return ProcessKind::kTpu;
  const bool host =
      contains(name, "/host:") && !contains(name, "/host:metadata") && !contains(name, "/host:__");
  return host ? ProcessKind::kHost : ProcessKind::kOther;
}

StringId internText(HostDraft& draft, std::string_view text, uint64_t offset) {
  if (const StringId known = draft.strings().find(text); known != kNoString) return known;
  checkStringLength(text.size(), offset);
  if (isValidUtf8(text)) return draft.strings().intern(text);
  draft.notes.add(note::kStringRepaired, offset, text.substr(0, 120));
  return draft.strings().intern(toValidUtf8(text));
}

void reportDamage(HostDraft& draft, uint64_t offset, std::string_view what) {
  if (draft.host.eventCount == 0) {
    throw Error("malformed",
                "The file is damaged at byte " + std::to_string(offset) +
                    ", before its first event: " + std::string(what) + ". Copy it again.",
                offset);
  }
  draft.notes.add(note::kDamagedData, offset, what);
}

void reportCut(HostDraft& draft, uint64_t offset) {
  if (draft.host.eventCount == 0) {
    throw Error("no-events",
                "The file holds no events: it ends at byte " + std::to_string(offset) +
                    ", before its first one. The job may have died while writing it, or a copy "
                    "was interrupted. Copy it again, or record a new profile.",
                offset);
  }
  draft.notes.add(note::kCutOff, offset);
}

}  // namespace tracelane
