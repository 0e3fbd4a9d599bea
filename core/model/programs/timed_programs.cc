#include "core/model/programs/timed_programs.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

struct KeptPrograms {
  std::optional<std::vector<TimedProgram>> all;
};

std::vector<TimedProgram> measurePrograms(HostSet& hostSet) {
  const std::vector<OpRow>& ops = hostSet.ops().instructions;
  KeyTable labels;
  std::vector<TimedProgram> programs;
  for (ProgramFile* file : hostSet.model().programs().distinct())
    itemFor(hashBytes(file->label()), labels, programs) = {std::string(file->label()), file};
  // With a device, what a thread records of an instruction is only its launch.
  const bool runsOnDevice = std::any_of(ops.begin(), ops.end(), [](const OpRow& op) {
    return op.onDevice && !op.origin.hloPath.empty();
  });
  for (const OpRow& op : ops) {
    if (op.origin.hloPath.empty() || op.onDevice != runsOnDevice) continue;
    const std::string label =
        op.origin.file != nullptr ? std::string(op.origin.file->label()) : op.origin.programLabel();
    if (label.empty()) continue;
    TimedProgram& program = itemFor(hashBytes(label), labels, programs);
    program.label = label;
    program.all.add(op);
    OpSums& own = program.times[op.origin.hloName()];
    // Each run of an instruction may run several kernels.
    const double runs = std::max(own.count, op.count);
    own.add(op);
    own.count = runs;
  }
  sortBy(programs, [](const TimedProgram& program) {
    return std::pair(-program.all.self, program.file != nullptr
                                            ? -static_cast<double>(program.file->bytes().size())
                                            : 0);
  });
  return programs;
}

}  // namespace

const HloProgram& TimedProgram::parsed() const {
  if (file != nullptr) return file->parsed();
  throw invalidArgument(
      sentence("The profile has the times of {}, but not its instructions. Open its .hlo_proto.pb "
               "file with the profile.",
               {quotedName(label)}));
}

const std::vector<TimedProgram>& timedPrograms(HostSet& hostSet) {
  auto& kept = hostSet.kept<KeptPrograms>().all;
  if (!kept) kept = measurePrograms(hostSet);
  return *kept;
}

const TimedProgram& findProgram(HostSet& hostSet, std::string_view text) {
  constexpr size_t kMostListed = 12;
  const std::vector<TimedProgram>& programs = timedPrograms(hostSet);
  const auto fit = [&](const TimedProgram& program) {
    const std::string_view label = program.label;
    if (label == text) return 4;
    if (label.starts_with(std::string(text) + '(') ||
        label.ends_with('(' + std::string(text) + ')'))
      return 3;
    if (!contains(label, text)) return 0;
    return program.file != nullptr ? 2 : 1;
  };
  const auto best = std::max_element(programs.begin(), programs.end(),
                                     [&](auto& a, auto& b) { return fit(a) < fit(b); });
  if (best != programs.end() && fit(*best) > 0) return *best;
  if (programs.empty()) {
    throw invalidArgument(
        "The profile has no compiled programs. They come from jax.jit, and from tf.function with "
        "jit_compile=True.");
  }
  std::string names;
  for (size_t i = 0; i < std::min(programs.size(), kMostListed); ++i)
    names += (i > 0 ? ", " : "") + excerpt(programs[i].label);
  throw invalidArgument(
      sentence("There is no program {}. The programs are {}{}.",
               {quotedName(text), names, programs.size() > kMostListed ? " and more" : ""}));
}

}  // namespace tracelane
