#include "core/hlo/hlo_text.h"

#include "core/base/json_writer.h"
#include "core/base/ordering.h"
#include "core/hlo/hlo_attributes.h"
#include "core/hlo/hlo_literal.h"

namespace tracelane {
namespace {

void appendOperands(std::string& out, const HloProgram& program, const HloInstruction& instruction,
                    HloDetail detail) {
  const bool isBare = detail == HloDetail::kExpression;
  if (!isBare && instruction.opcode == "parameter")
    out += std::to_string(instruction.message->parameter_number());
  if (!isBare && instruction.opcode == "constant") out += literalText(*instruction.message);
  for (size_t i = 0; i < instruction.operands.size(); ++i) {
    if (i > 0) out += ", ";
    if (!isBare && i > 0 && i % 5 == 0) out += "/*index=" + std::to_string(i) + "*/";
    const HloInstruction* input = program.operand(instruction, i);
    out.append("%").append(input != nullptr ? input->name : "?");
  }
}

void appendOrigin(std::string& out, const HloInstruction& instruction) {
  std::string fields;
  const auto add = [&](std::string_view key, std::string_view text) {
    if (!text.empty())
      appendJsonString(fields.append(fields.empty() ? "" : " ").append(key).append("="), text);
  };
  add("op_type", instruction.opType);
  add("op_name", instruction.opName);
  add("source_file", instruction.sourceFile);
  if (!instruction.sourceFile.empty())
    fields += " source_line=" + std::to_string(instruction.sourceLine);
  if (!fields.empty()) out += ", metadata={" + fields + '}';

  const std::string_view config = backendConfig(instruction);
  if (config.empty()) return;
  out += ", backend_config=";
  if (config.starts_with('{') && config.find('\n') == std::string_view::npos) {
    out += config;
  } else {
    appendJsonString(out, config);
  }
}

// "%body (x: f32[8]) -> f32[] {"
std::string openingText(const HloProgram& program, const HloComputation& computation) {
  std::vector<const HloInstruction*> parameters;
  for (const HloInstruction& each :
       program.instructions().subspan(computation.first, computation.end - computation.first)) {
    if (each.opcode == "parameter") parameters.push_back(&each);
  }
  sortBy(parameters, [](const HloInstruction* each) { return each->message->parameter_number(); });
  std::string text = computation.isEntry ? "ENTRY %" : "%";
  text.append(computation.name).append(" (");
  for (const HloInstruction* each : parameters)
    text.append(each == parameters[0] ? "" : ", ")
        .append(each->name)
        .append(": ")
        .append(shapeText(*each));
  text += ") -> ";
  text += computation.root == kNoInstruction ? "?"
                                             : shapeText(program.instructions()[computation.root]);
  return text + " {";
}

}  // namespace

std::string shapeText(const HloInstruction& instruction) {
  std::string text;
  appendShape(text, instruction.message->shape(), false);
  return text;
}

std::string layoutText(const HloInstruction& instruction) {
  return layoutText(instruction.message->shape());
}

std::string shardingText(const HloInstruction& instruction) {
  return instruction.message->has_sharding() ? shardingText(instruction.message->sharding()) : "";
}

std::string_view backendConfig(const HloInstruction& instruction) {
  return instruction.message->backend_config();
}

std::string instructionText(const HloProgram& program, const HloInstruction& instruction,
                            HloDetail detail) {
  std::string text = "%";
  text.append(instruction.name).append(" = ");
  appendShape(text, instruction.message->shape(), detail != HloDetail::kExpression);
  text.append(" ").append(instruction.opcode).append("(");
  appendOperands(text, program, instruction, detail);
  text += ')';
  if (detail != HloDetail::kExpression) text += attributesText(program, instruction);
  if (detail == HloDetail::kFull) appendOrigin(text, instruction);
  return text;
}

std::vector<HloLine> linesOf(const HloProgram& program) {
  using enum HloLine::Kind;
  std::vector<HloLine> lines = {{kModule}};
  for (uint32_t index = 0; index < program.computations().size(); ++index) {
    const HloComputation& computation = program.computations()[index];
    lines.insert(lines.end(), {{kBlank}, {kOpening, index}});
    for (InstructionIndex each = computation.first; each < computation.end; ++each)
      lines.push_back({kInstruction, each});
    lines.push_back({kClosing});
  }
  return lines;
}

std::string lineText(const HloProgram& program, HloLine line, HloDetail detail) {
  switch (line.kind) {
    case HloLine::Kind::kModule:
      return "HloModule " + std::string(program.name()) +
             (program.message().module().has_schedule() ? ", is_scheduled=true" : "");
    case HloLine::Kind::kBlank:
      return "";
    case HloLine::Kind::kOpening:
      return openingText(program, program.computations()[line.index]);
    case HloLine::Kind::kClosing:
      return "}";
    case HloLine::Kind::kInstruction:
      break;
  }
  const HloInstruction& instruction = program.instructions()[line.index];
  const bool isRoot = program.computations()[instruction.computation].root == line.index;
  return (isRoot ? "  ROOT " : "  ") + instructionText(program, instruction, detail);
}

}  // namespace tracelane
