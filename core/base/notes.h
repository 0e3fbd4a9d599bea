#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tracelane {

enum class NoteKind { kRepair, kInfo };

// A kind of thing that the user should know. Instances are constants, as in note_types.h.
struct NoteType {
  std::string_view code;
  NoteKind kind;
  std::string_view what;
  std::string_view advice;
  // Each distinct detail gets its own note, until there are too many to read.
  bool perDetail = false;
};

struct Note {
  const NoteType* type;
  uint64_t count;
  // These describe the first occurrence.
  std::string file;
  std::optional<uint64_t> offset;
  std::string detail;

  [[nodiscard]] std::string message() const;
};

class Notes {
 public:
  // Counts further occurrences under the first note of this type.
  void add(const NoteType& type, std::optional<uint64_t> offset = {}, std::string_view detail = {},
           uint64_t count = 1);
  // Takes over the notes about one file.
  void absorb(const Notes& other, std::string_view file);

  [[nodiscard]] const std::vector<Note>& all() const { return notes_; }

 private:
  Note* findSame(const NoteType& type, std::string_view detail);

  std::vector<Note> notes_;
};

}  // namespace tracelane
