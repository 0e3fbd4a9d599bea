#pragma once

#include <string>
#include <vector>

#include "core/base/names.h"
#include "core/dialects/op_name.h"
#include "core/model/programs/program_files.h"
#include "core/model/roles.h"

namespace tracelane {

// Where a kernel or an XLA instruction came from, as far as its arguments and its program tell.
struct OpOrigin {
  OpName frameworkOp;
  // Nested instructions are joined by "::".
  std::string_view hloPath;
  std::string_view module;
  std::optional<uint64_t> programId;
  // All null where the profile lacks the program.
  const ProgramFile* file = nullptr;
  const HloProgram* program = nullptr;
  const HloInstruction* instruction = nullptr;

  [[nodiscard]] std::string_view hloName() const { return lastPart(hloPath, "::"); }
  // "<module>(<program id>)", or whichever of the two is known.
  [[nodiscard]] std::string programLabel() const;
};

// Knows one host's programs.
class OpOrigins {
 public:
  OpOrigins(const Trace& trace, const Roles& roles, ProgramFiles& programs, HostId host);

  // Slow: call it once for events that are alike.
  OpOrigin of(const EventRef& event);

 private:
  struct Definition {
    std::string_view module;
    // Null where only its name is known.
    ProgramFile* file;
  };

  void define(std::string_view label, std::optional<int64_t> id, ProgramFile* file);

  const Trace* trace_;
  const Roles* roles_;
  std::vector<Definition> definitions_;
  KeyTable byId_;
  KeyTable byModule_;
};

}  // namespace tracelane
