#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/base/names.h"
#include "core/dialects/op_name.h"
#include "core/hlo/hlo_program.h"
#include "core/model/roles.h"

namespace tracelane {

// Where a kernel or an XLA instruction came from, as far as its arguments and its program tell.
struct OpOrigin {
  OpName frameworkOp;
  // Nested instructions are joined by "::".
  std::string_view hloPath;
  std::string_view module;
  std::optional<uint64_t> programId;
  // Both null where the profile lacks the program.
  const HloProgram* program = nullptr;
  const HloInstruction* instruction = nullptr;

  [[nodiscard]] std::string_view hloName() const { return lastPart(hloPath, "::"); }
  // "<module>(<program id>)", or whichever of the two is known.
  [[nodiscard]] std::string programLabel() const;
};

// One host's programs, each parsed when it is first needed.
class OpOrigins {
 public:
  OpOrigins(const Trace& trace, const Roles& roles, HostId host);

  // Slow: call it once for events that are alike.
  OpOrigin of(const EventRef& event);

 private:
  struct Definition {
    std::string_view module;
    std::string_view proto;
    std::unique_ptr<HloProgram> parsed;
  };

  void define(std::string_view label, std::optional<int64_t> id, std::string_view proto);

  const Trace* trace_;
  const Roles* roles_;
  std::vector<Definition> definitions_;
  KeyTable byId_;
  KeyTable byModule_;
};

}  // namespace tracelane
