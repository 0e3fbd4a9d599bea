#include "core/model/programs/program_files.h"

#include "core/dialects/fields.h"

namespace tracelane {

const HloProgram& ProgramFile::parsed() {
  if (!parsed_) parsed_ = std::make_unique<HloProgram>(bytes_);
  return *parsed_;
}

ProgramFiles::ProgramFiles(const Trace& trace) {
  KeyTable contents;
  KeyTable labels;
  for (const Process& process : trace.processes) {
    for (const TypeId type : process.definitions) {
      const Event definition{.type = type};
      const ArgValue proto = fieldOf(trace, definition, Field::kHloProto);
      if (proto.text().empty()) continue;
      const std::string_view label = fullName(trace, definition);
      const uint32_t index = contents.indexOf(pairKey(hashBytes(label), proto.textId()));
      fileOfType_.add(type, index);
      if (index < files_.size()) continue;
      files_.emplace_back(label, proto.text());
      if (labels.indexOf(hashBytes(label)) == distinct_.size()) distinct_.push_back(&files_.back());
    }
  }
}

ProgramFile* ProgramFiles::ofDefinition(TypeId type) {
  const uint32_t index = fileOfType_.find(type);
  return index == KeyTable::kAbsent ? nullptr : &files_[index];
}

}  // namespace tracelane
