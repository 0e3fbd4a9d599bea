#include "core/base/notes.h"

#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr size_t kMaxDistinctNotes = 50;
constexpr size_t kMaxDetailBytes = 2000;

}  // namespace

std::string Note::message() const {
  std::string text(type->what);
  if (!detail.empty()) text += ": " + detail;
  if (offset)
    text += (count > 1 ? " (first at byte " : " (at byte ") + std::to_string(*offset) + ")";
  if (!text.ends_with('.')) text += '.';
  return text + " " + std::string(type->advice);
}

void Notes::add(const NoteType& type, std::optional<uint64_t> offset, std::string_view detail,
                uint64_t count) {
  if (Note* same = findSame(type, detail)) {
    same->count += count;
  } else {
    notes_.push_back({&type, count, {}, offset, excerpt(detail, kMaxDetailBytes)});
  }
}

void Notes::absorb(const Notes& other, std::string_view file) {
  for (const Note& note : other.notes_) {
    if (Note* same = findSame(*note.type, note.detail)) {
      same->count += note.count;
    } else {
      notes_.emplace_back(note).file = file;
    }
  }
}

Note* Notes::findSame(const NoteType& type, std::string_view detail) {
  size_t sameType = 0;
  for (Note& note : notes_) {
    if (note.type != &type) continue;
    if (!type.perDetail || note.detail == detail || ++sameType == kMaxDistinctNotes) return &note;
  }
  return nullptr;
}

}  // namespace tracelane
