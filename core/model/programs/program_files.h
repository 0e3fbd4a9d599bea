#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "core/hlo/hlo_program.h"
#include "core/store/trace.h"

namespace tracelane {

// A compiled program that the profile holds. It is parsed when it is first needed.
class ProgramFile {
 public:
  ProgramFile(std::string_view label, std::string_view bytes) : label_(label), bytes_(bytes) {}

  // "<module>(<program id>)"
  [[nodiscard]] std::string_view label() const { return label_; }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  const HloProgram& parsed();

 private:
  std::string_view label_;
  std::string_view bytes_;
  std::unique_ptr<HloProgram> parsed_;
};

// Those of all hosts. Hosts that run the same program share it.
class ProgramFiles {
 public:
  explicit ProgramFiles(const Trace& trace);

  // Null for a definition that is no program.
  ProgramFile* ofDefinition(TypeId type);
  // The first of each label.
  [[nodiscard]] const std::vector<ProgramFile*>& distinct() const { return distinct_; }

 private:
  std::deque<ProgramFile> files_;
  std::vector<ProgramFile*> distinct_;
  KeyTable fileOfType_;
};

}  // namespace tracelane
