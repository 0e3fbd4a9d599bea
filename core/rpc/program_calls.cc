// The shapes of these replies are in js/engine/program-types.ts.

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/time_slice.h"
#include "core/base/wording.h"
#include "core/hlo/hlo_graph.h"
#include "core/hlo/hlo_text.h"
#include "core/model/programs/timed_programs.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/xprof/memory_viewer.h"

namespace tracelane::rpc {
namespace {

HostSet& hostsOf(Session& session, const JsonValue& parameters) {
  return session.run().hostSets.get(optionalIndex(parameters, "host"));
}

// Without a name, the first that has the instruction or, without that, any text.
const TimedProgram& programOf(Session& session, const JsonValue& parameters) {
  HostSet& hostSet = hostsOf(session, parameters);
  const std::string name = optionalText(parameters, "program").value_or("");
  const std::string instruction = optionalText(parameters, "instruction").value_or("");
  if (!name.empty()) return findProgram(hostSet, name);
  for (const TimedProgram& timed : timedPrograms(hostSet)) {
    if (timed.file != nullptr &&
        (instruction.empty() || timed.parsed().find(instruction) != nullptr))
      return timed;
  }
  return findProgram(hostSet, "");
}

// A computation's name stands for its root. Without a name: the costliest, else the entry's root.
const HloInstruction& instructionOf(const TimedProgram& timed, const JsonValue& parameters) {
  const HloProgram& program = timed.parsed();
  const std::string given = optionalText(parameters, "instruction").value_or("");
  std::string_view name = std::string_view(given).substr(given.starts_with('%') ? 1 : 0);
  const HloComputation* computation = name.empty() ? program.entry() : nullptr;
  PicoSum most = -1;
  for (const auto& [each, time] : timed.times) {
    if (!given.empty() || time.self <= most || program.find(each) == nullptr) continue;
    most = time.self;
    name = each;
  }
  if (const HloInstruction* found = name.empty() ? nullptr : program.find(name)) return *found;
  if (computation == nullptr) computation = program.findComputation(name);
  if (computation != nullptr && computation->root != kNoInstruction)
    return program.instructions()[computation->root];
  throw invalidArgument(sentence("The program {} has no instruction {}.",
                                 {quotedName(timed.label), quotedName(name)}));
}

void writeTime(JsonWriter& out, const OpSums* time) {
  out.field("deviceMs", time != nullptr ? tidy(toMillis(time->self)) : kUnknown);
  out.field("calls", time != nullptr ? time->count : kUnknown);
}

void writeInstruction(JsonWriter& out, const TimedProgram& timed, const HloInstruction& each) {
  const HloProgram& program = timed.parsed();
  out.field("name", each.name).field("opcode", each.opcode).field("shape", shapeText(each));
  out.field("layout", layoutText(each))
      .field("sharding", shardingText(each))
      .field("scope", each.opName);
  out.field("source", each.source())
      .field("computation", program.computations()[each.computation].name);
  writeTime(out, timed.timeOf(each.name));
}

void writeNames(JsonWriter& out, const HloProgram& program,
                const std::vector<InstructionIndex>& list) {
  out.beginArray();
  for (const InstructionIndex index : list) {
    if (index != kNoInstruction) out.value(program.instructions()[index].name);
  }
  out.endArray();
}

void instructionCall(Session& session, const JsonValue& parameters, Reply& out) {
  const TimedProgram& timed = programOf(session, parameters);
  const HloProgram& program = timed.parsed();
  const HloInstruction& each = instructionOf(timed, parameters);
  const OpSums* time = timed.timeOf(each.name);
  const InstructionIndex caller = program.computations()[each.computation].caller;
  writeInstruction(out.beginObject().field("program", timed.label), timed, each);
  out.field("text", instructionText(program, each, HloDetail::kPlain))
      .field("backendConfig", backendConfig(each));
  // The module's line, then a blank, an opening and a closing line for each computation.
  out.field("line", program.indexOf(each) + 3 * (each.computation + 1));
  out.field("event", time != nullptr ? std::optional(time->event) : std::nullopt);
  out.field("caller", caller != kNoInstruction ? std::optional(program.instructions()[caller].name)
                                               : std::nullopt);
  writeNames(out.key("operands"), program, each.operands);
  writeNames(out.key("users"), program, each.users);
  out.key("called").beginArray();
  for (const uint32_t called : each.called) out.value(program.computations()[called].name);
  out.endArray().key("stack").beginArray();
  for (const std::string& frame : program.stackOf(each)) out.value(frame);
  out.endArray().endObject();
}

// The lines of one program that have some words. It is kept, so that scrolling does not search
// again.
struct LineSearch {
  const TimedProgram* program = nullptr;
  std::string text;
  std::vector<HloLine> lines;
  std::vector<uint32_t> matches;
  size_t searched = 0;
};

const LineSearch& searchLines(HostSet& hostSet, const TimedProgram& timed,
                              const std::string& text) {
  LineSearch& search = hostSet.kept<LineSearch>();
  if (search.program != &timed || search.text != text)
    search = {&timed, text, linesOf(timed.parsed())};
  const std::string folded = foldCase(text);
  std::vector<std::string_view> words;
  for (std::string_view rest = folded; !rest.empty();) words.push_back(takePart(rest, " "));
  while (search.searched < search.lines.size()) {
    const auto index = static_cast<uint32_t>(search.searched++);
    const std::string line =
        words.empty() ? ""
                      : foldCase(lineText(timed.parsed(), search.lines[index], HloDetail::kFull));
    if (std::all_of(words.begin(), words.end(),
                    [&](std::string_view word) { return contains(line, word); }))
      search.matches.push_back(index);
    if (index % 1024 == 1023) pauseIfDue();
  }
  return search;
}

void programTextCall(Session& session, const JsonValue& parameters, Reply& out) {
  const TimedProgram& timed = programOf(session, parameters);
  const HloProgram& program = timed.parsed();
  const LineSearch& search = searchLines(hostsOf(session, parameters), timed,
                                         optionalText(parameters, "search").value_or(""));
  const HloDetail detail = parameters["metadata"].isTrue() ? HloDetail::kFull : HloDetail::kPlain;
  const size_t first =
      std::min<size_t>(optionalIndex(parameters, "offset").value_or(0), search.matches.size());
  const size_t count = std::min<size_t>(optionalIndex(parameters, "limit").value_or(UINT32_MAX),
                                        search.matches.size() - first);
  PicoSum most = 0;
  for (const auto& [name, time] : timed.times) most = std::max(most, time.self);
  out.beginObject().field("program", timed.label).field("totalLines", search.matches.size());
  out.field("mostMs", tidy(toMillis(most))).key("lines").beginArray();
  for (const uint32_t index : std::span(search.matches).subspan(first, count)) {
    const HloLine line = search.lines[index];
    std::optional<std::string_view> name;
    if (line.kind == HloLine::Kind::kInstruction) name = program.instructions()[line.index].name;
    out.beginObject()
        .field("line", index)
        .field("text", lineText(program, line, detail))
        .field("instruction", name);
    writeTime(out, name ? timed.timeOf(*name) : nullptr);
    out.endObject();
  }
  out.endArray().endObject();
}

void programGraphCall(Session& session, const JsonValue& parameters, Reply& out) {
  const TimedProgram& timed = programOf(session, parameters);
  const HloProgram& program = timed.parsed();
  HloGraphRequest request{.centre = &instructionOf(timed, parameters),
                          .opensAllFusions = parameters["openFusions"].isTrue()};
  request.distance = optionalIndex(parameters, "distance").value_or(request.distance);
  const std::string asked = optionalText(parameters, "instruction").value_or("");
  if (!asked.empty() && program.findComputation(asked) != nullptr && program.find(asked) == nullptr)
    request.distance = UINT32_MAX;
  for (const JsonValue& name : parameters["open"].items) {
    if (const HloInstruction* found = program.find(name.text))
      request.opened.push_back(program.indexOf(*found));
  }
  const HloGraph graph = graphAround(program, request);
  const auto nameAt = [&](InstructionIndex index) { return program.instructions()[index].name; };
  out.beginObject().field("program", timed.label).field("centre", request.centre->name);
  out.field("isCutShort", graph.isCutShort).key("nodes").beginArray();
  for (const HloGraph::Node& node : graph.nodes) {
    const HloInstruction& each = program.instructions()[node.instruction];
    writeInstruction(out.beginObject(), timed, each);
    out.field("inside",
              node.inside != kNoInstruction ? std::optional(nameAt(node.inside)) : std::nullopt);
    out.field("canOpen", !each.called.empty()).field("isOpen", node.isOpen);
    out.field("hiddenNeighbours", node.hiddenNeighbours).endObject();
  }
  out.endArray().key("edges").beginArray();
  for (const HloGraph::Edge& edge : graph.edges)
    out.beginObject().field("from", nameAt(edge.from)).field("to", nameAt(edge.to)).endObject();
  out.endArray().endObject();
}

void programBytesCall(Session& session, const JsonValue& parameters, Reply& out) {
  const TimedProgram& timed = programOf(session, parameters);
  static_cast<void>(timed.parsed());
  const std::string_view bytes = timed.file->bytes();
  out.beginObject().endObject();
  out.attach("bytes", std::span(static_cast<const uint8_t*>(static_cast<const void*>(bytes.data())),
                                bytes.size()));
}

void memoryViewerCall(Session& session, const JsonValue& parameters, Reply& out) {
  writeMemoryViewer(out, programOf(session, parameters).parsed(),
                    optionalIndex(parameters, "memorySpace").value_or(0));
}

}  // namespace

std::vector<Call> programCalls() {
  return {
      {"instruction", instructionCall, Pace::kSliced},
      {"programText", programTextCall, Pace::kSliced},
      {"programGraph", programGraphCall, Pace::kSliced},
      {"programBytes", programBytesCall, Pace::kSliced},
      {"memoryViewer", memoryViewerCall, Pace::kSliced},
  };
}

}  // namespace tracelane::rpc
