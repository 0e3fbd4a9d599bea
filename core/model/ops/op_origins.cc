#include "core/model/ops/op_origins.h"

#include "core/base/numbers.h"

namespace tracelane {

std::string OpOrigin::programLabel() const {
  std::string label(module);
  if (!programId) return label;
  if (!module.empty()) label += '(';
  appendUnsigned(label, *programId);
  return module.empty() ? label : label + ')';
}

OpOrigins::OpOrigins(const Trace& trace, const Roles& roles, ProgramFiles& programs, HostId host)
    : trace_(&trace), roles_(&roles) {
  // A TPU's ops carry only the program's id. Its name is on the line of modules.
  KeyTable seen;
  for (const TrackId id : roles.host(host).tracks) {
    if (roles[trace.tracks()[id]].use != TrackUse::kModules) continue;
    forEachEvent(trace.types, trace.tracks()[id], {}, [&](const Event& event) {
      if (seen.indexOf(event.type) + 1 == seen.size()) define(trace.name(event), {}, {});
    });
  }
  for (const Process& process : trace.processes) {
    if (process.host != host && !process.sharesDefinitions) continue;
    for (const TypeId type : process.definitions) {
      ProgramFile* file = programs.ofDefinition(type);
      if (file != nullptr)
        define(file->label(), fieldOf(trace, Event{.type = type}, Field::kProgramId).integer(),
               file);
    }
  }
}

void OpOrigins::define(std::string_view label, std::optional<int64_t> id, ProgramFile* file) {
  const std::string_view module = takePart(label, "(");
  const std::optional<uint64_t> idInLabel = parseUnsigned(takePart(label, ")"));
  const uint64_t key = id ? static_cast<uint64_t>(*id) : idInLabel.value_or(0);
  if (file == nullptr && byId_.find(key) != KeyTable::kAbsent) return;
  const auto index = static_cast<uint32_t>(definitions_.size());
  definitions_.push_back({module, file});
  byId_.add(key, index);
  byModule_.add(hashBytes(module), index);
}

OpOrigin OpOrigins::of(const EventRef& event) {
  const Trace& trace = *trace_;
  const Role& role = (*roles_)[event];
  OpOrigin origin;
  if (role.has(trait::kNamesOp)) {
    origin.frameworkOp = parseOpName(fieldOf(trace, event, Field::kFrameworkOp).text());
  }
  if (!role.has(trait::kHloOp)) return origin;

  origin.hloPath = fieldOf(trace, event, Field::kHloOp).text();
  if (origin.hloPath.empty()) origin.hloPath = trace.name(event);
  origin.module = fieldOf(trace, event, Field::kHloModule).text();
  if (const auto id = fieldOf(trace, event, Field::kProgramId).integer()) origin.programId = *id;
  const uint32_t index =
      origin.programId ? byId_.find(*origin.programId) : byModule_.find(hashBytes(origin.module));
  // XLA's own wrapper says nothing about the op.
  if (means(origin.frameworkOp.name, Meaning::kProgramWrapperOp)) origin.frameworkOp = {};
  if (index == KeyTable::kAbsent) return origin;

  const Definition& definition = definitions_[index];
  if (origin.module.empty()) origin.module = definition.module;
  if (definition.file == nullptr) return origin;
  origin.instruction = definition.file->parsed().find(origin.hloName());
  if (origin.instruction == nullptr) return origin;
  origin.file = definition.file;
  origin.program = &definition.file->parsed();
  const std::string_view name = origin.instruction->opName;
  if (!name.empty()) {
    std::string_view last = lastPart(name, "/");
    const std::string_view type = origin.instruction->opType;
    origin.frameworkOp = {OpName::Kind::kJax, name, type.empty() ? takePart(last, "[") : type};
  }
  return origin;
}

}  // namespace tracelane
