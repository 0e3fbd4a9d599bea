#include "core/analysis/tables/catalog.h"
#include "core/hlo/buffer_plan.h"
#include "core/hlo/hlo_cost.h"
#include "core/hlo/hlo_text.h"
#include "core/model/programs/timed_programs.h"

namespace tracelane {
namespace {

struct InstructionRow {
  const TimedProgram* timed;
  const HloProgram* program;
  const HloInstruction* hlo;
  // Null where it did not run on its own, as inside a fusion.
  const OpSums* time;
};

// The programs from the most time, each in the order of its text.
std::vector<InstructionRow> findInstructions(HostSet& hostSet,
                                             std::optional<std::string_view> label) {
  std::vector<const TimedProgram*> chosen;
  for (const TimedProgram& timed : timedPrograms(hostSet)) {
    if (timed.file != nullptr && (!label || label == timed.label)) chosen.push_back(&timed);
  }
  std::vector<InstructionRow> rows;
  for (const TimedProgram* timed : chosen) {
    const HloProgram& program = timed->parsed();
    for (const HloInstruction& each : program.instructions())
      rows.push_back({timed, &program, &each, timed->timeOf(each.name)});
  }
  return rows;
}

}  // namespace

Table programsTable(const TableRequest& request) {
  using Row = const TimedProgram*;
  PicoSum total = 0;
  TableBuilder<Row> table(request.rows([&](HostSet& hostSet) {
    std::vector<Row> rows;
    for (const TimedProgram& program : timedPrograms(hostSet)) {
      rows.push_back(&program);
      total += program.all.self;
    }
    return rows;
  }));
  const auto ofFile = [](auto read) {
    return [read](Row row) {
      return row->file != nullptr ? static_cast<double>(read(row->parsed())) : kUnknown;
    };
  };
  table.text("name", "Program", [](Row row) { return std::string_view(row->label); });
  table.time("device_ms", "Time",
             [](Row row) { return row->times.empty() ? kUnknown : row->all.self; });
  table.percent("device_percent", "Share", [total](Row row) {
    return row->times.empty() ? kUnknown : 100 * row->all.self / total;
  });
  table.count("instructions", "Instructions",
              ofFile([](const HloProgram& program) { return program.instructions().size(); }));
  table
      .count("computations", "Computations",
             ofFile([](const HloProgram& program) { return program.computations().size(); }))
      .detail();
  table.flag("has_text", "Has its instructions", [](Row row) { return row->file != nullptr; })
      .detail();

  // The plan of its main memory is worked out for the rows that are read.
  const auto plans = std::make_shared<std::map<Row, BufferPlan>>();
  const auto ofPlan = [plans](auto read) {
    return [plans, read](Row row) {
      if (row->file == nullptr) return kUnknown;
      if (!plans->contains(row)) plans->emplace(row, planBuffers(row->parsed(), 0));
      const BufferPlan& plan = plans->at(row);
      return plan.totalBytes > 0 ? static_cast<double>(std::invoke(read, plan)) : kUnknown;
    };
  };
  table.bytes("peak_bytes", "Peak", ofPlan(&BufferPlan::peakBytes));
  table.bytes("reserved_bytes", "Reserved", ofPlan(&BufferPlan::totalBytes)).detail();
  table.bytes("argument_bytes", "Arguments", ofPlan(&BufferPlan::parameterBytes));
  table.bytes("output_bytes", "Outputs", ofPlan(&BufferPlan::outputBytes));
  table.bytes("temporary_bytes", "Temporaries",
              ofPlan([](const BufferPlan& plan) { return plan.totalBytes - plan.lastingBytes; }));
  table.event([](Row row) { return row->all.event; });
  return table.finish();
}

Table instructionsTable(const TableRequest& request) {
  TableBuilder<InstructionRow> table(request.rows(
      [&](HostSet& hostSet) { return findInstructions(hostSet, request.wanted("program")); }));
  const auto measured = [](auto member) {
    return [member](const InstructionRow& row) {
      return row.time != nullptr ? row.time->*member : kUnknown;
    };
  };
  table.text("name", "Instruction", [](auto& row) { return row.hlo->name; });
  table.text("opcode", "Opcode", [](auto& row) { return row.hlo->opcode; });
  table.text("shape", "Shape", [](auto& row) { return shapeText(*row.hlo); });
  table.time("device_ms", "Self time", measured(&OpSums::self));
  table.time("total_ms", "With what it calls", measured(&OpSums::total)).detail();
  table.count("calls", "Runs", measured(&OpSums::count));
  table.text("program", "Program", [](auto& row) { return std::string_view(row.timed->label); });
  table.text("computation", "Computation",
             [](auto& row) { return row.program->computations()[row.hlo->computation].name; });
  table.text("layout", "Layout", [](auto& row) { return layoutText(*row.hlo); }).detail();
  table.text("sharding", "Sharding", [](auto& row) { return shardingText(*row.hlo); }).detail();
  table.text("op", "Framework op", [](auto& row) { return row.hlo->opName; }).detail();
  table.text("source", "Source", [](auto& row) { return row.hlo->source(); });
  table
      .add("flops", "FLOPs of a run", Unit::kFlops,
           [](auto& row) { return flopsOf(*row.program, *row.hlo); })
      .detail();
  table.bytes("result_bytes", "Result", [](auto& row) { return resultBytesOf(*row.hlo); }).detail();
  table
      .text("text", "Text",
            [](auto& row) { return instructionText(*row.program, *row.hlo, HloDetail::kPlain); })
      .detail();
  table.event([](auto& row) { return row.time != nullptr ? row.time->event : kNoEvent; });
  return table.finish();
}

}  // namespace tracelane
