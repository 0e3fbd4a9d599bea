#include "core/import/load/shared_programs.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/dialects/fields.h"

namespace tracelane {

void shareProgramFiles(const Trace& trace, std::vector<ReadFile>& files) {
  const auto firstProgram = std::stable_partition(
      files.begin(), files.end(),
      [](const ReadFile& read) { return !read.file->head.format->holdsPrograms(); });
  if (firstProgram == files.end()) return;

  std::set<std::string_view> labels;
  std::vector<TypeId> added;
  for (auto read = files.begin(); read != files.end(); ++read) {
    for (const Process& process : read->imported.processes) {
      for (const TypeId type : process.definitions) {
        const Event definition{.type = type};
        if (!fieldOf(trace, definition, Field::kHloProto)) continue;
        const bool isNew = labels.insert(fullName(trace, definition)).second;
        if (isNew && read >= firstProgram) added.push_back(type);
      }
    }
  }

  Process shared = std::move(firstProgram->imported.processes[0]);
  shared.definitions = std::move(added);
  firstProgram->imported.processes.clear();
  if (firstProgram == files.begin() && files.size() > 1) files[0].imported.host.name = "programs";
  files.erase(std::max(firstProgram, files.begin() + 1), files.end());
  if (!shared.definitions.empty()) files[0].imported.processes.push_back(std::move(shared));
}

}  // namespace tracelane
