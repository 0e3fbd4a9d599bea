// The shapes of these replies are in js/engine/memory-types.ts.

#include <algorithm>

#include "core/analysis/needs.h"
#include "core/base/error.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"
#include "core/model/memory/memory_maps.h"
#include "core/model/programs/timed_programs.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"

namespace tracelane::rpc {
namespace {

constexpr uint32_t kMostColumns = 8192;
constexpr size_t kMostFailuresListed = 20;

struct Listed {
  std::string_view name;
  std::optional<HostId> host;
};

// The allocators from the fullest, then the programs from the costliest. No program is parsed for
// it.
std::vector<Listed> listAllocators(HostSet& hostSet) {
  std::vector<std::pair<int64_t, Listed>> recorded;
  for (const HostId host : hostSet.hosts()) {
    for (const Allocator& allocator : hostSet.model().allocators(host))
      recorded.push_back({-allocator.samples[allocator.peak].bytesInUse, {allocator.name, host}});
  }
  sortBy(recorded, [](const auto& each) { return each.first; });
  std::vector<Listed> listed;
  for (const auto& each : recorded) listed.push_back(each.second);
  if (hostSet.model().programs().distinct().empty()) return listed;
  for (const TimedProgram& program : timedPrograms(hostSet)) {
    if (program.file != nullptr) listed.push_back({program.label});
  }
  return listed;
}

const MemoryMap& chosenMap(Session& session, const JsonValue& parameters) {
  HostSet& allHosts = session.run().hostSets.get();
  const std::optional<HostId> host = optionalIndex(parameters, "host");
  const std::optional<std::string> name = optionalText(parameters, "allocator");
  if (const std::string_view missing = missingMemory(allHosts); !missing.empty())
    throw invalidArgument(std::string(missing));
  for (const Listed& each : listAllocators(allHosts)) {
    if ((name && !name->starts_with(each.name)) || (host && each.host && host != each.host))
      continue;
    // Tables ask the same set, so each map is made once.
    HostSet& hostSet = session.run().hostSets.get(each.host);
    const std::vector<const MemoryMap*> maps =
        memoryMaps(hostSet, name ? std::string_view(*name) : each.name);
    if (!maps.empty()) return *maps[0];
  }
  throw invalidArgument(
      sentence("The profile has no memory for {}. A program has it only if it was saved with its "
               "buffer assignment.",
               {name ? quotedName(*name) : "any of its programs"}));
}

void allocatorsCall(Session& session, const JsonValue&, Reply& out) {
  const std::vector<Listed> listed = listAllocators(session.run().hostSets.get());
  out.beginArray();
  for (const Listed& each : listed)
    out.beginObject().field("allocator", each.name).field("host", each.host).endObject();
  out.endArray();
}

MemoryGrouping readGrouping(const JsonValue& parameters) {
  const std::string name = optionalText(parameters, "groupBy").value_or("stack");
  if (name == "stack") return MemoryGrouping::kStack;
  if (name == "module") return MemoryGrouping::kModule;
  if (name == "op") return MemoryGrouping::kOp;
  throw invalidArgument("Memory is grouped by stack, module or op.");
}

// On the chart's axis: a time, or a program's moment.
double placeOf(const Trace& trace, const MemoryMap& map, Moment moment) {
  const std::optional<Picos> time = timeOf(trace, map, moment);
  return time ? toMillis(*time) : moment;
}

void writeMap(JsonWriter& out, Session& session, const MemoryMap& map) {
  constexpr std::array kSources = {"trace", "snapshot", "program"};
  const Trace& trace = session.trace();
  const bool isProgram = map.source == MemoryMap::Source::kProgram;
  out.field("allocator", map.name)
      .field("host", isProgram ? std::nullopt : std::optional(map.host));
  out.field("source", kSources[static_cast<size_t>(map.source)])
      .field("program", isProgram ? std::optional(map.program) : std::nullopt);
  out.field("start", placeOf(trace, map, 0))
      .field("end", placeOf(trace, map, map.momentCount() - 1) + (isProgram ? 1 : 0));
  out.field("moments", map.momentCount()).field("blocks", map.blocks.size());
  out.field("peakMoment", map.peak).field("peakBytes", map.peakBytes()).key("spaces").beginArray();
  if (isProgram) {
    HostSet& allHosts = session.run().hostSets.get();
    for (const MemoryMap& each : mapsOf(allHosts, *findProgram(allHosts, map.program).file))
      out.value(each.name);
  }
  out.endArray().key("notes").beginArray();
  for (const std::string& note : map.notes) out.value(note);
  out.endArray().key("failures").beginArray();
  for (const MemoryFailure& failure :
       std::span(map.failures).first(std::min(map.failures.size(), kMostFailuresListed))) {
    const FailureCause cause = causeOf(trace, map, failure);
    out.beginObject()
        .field("moment", failure.moment)
        .field("event", failure.event)
        .key("place")
        .millis(trace.event(failure.event).start);
    out.field("requestedBytes", cause.requestedBytes)
        .field("isFragmented", cause.isFragmented)
        .field("why", cause.why)
        .endObject();
  }
  out.endArray();
}

void writeBlockPlace(JsonWriter& out, const MemoryMap& map, const MemoryBlock* block) {
  const bool hasEvent = block != nullptr && block->event != kNoEvent;
  out.field("event", hasEvent ? std::optional(block->event) : std::nullopt).key("instruction");
  block != nullptr && !map.program.empty() ? out.value(map.owners[block->owner].instruction)
                                           : out.null();
}

void memoryCall(Session& session, const JsonValue& parameters, Reply& out) {
  const MemoryMap& map = chosenMap(session, parameters);
  const Moment moment = readMoment(parameters).in(session.trace(), map);
  const std::vector<MemoryHolding> holdings = holdingsAt(map, moment);
  writeMap(out.beginObject(), session, map);
  out.field("moment", moment).field("place", placeOf(session.trace(), map, moment));
  out.field("instruction",
            map.instructions.empty() ? std::nullopt : std::optional(map.instructions[moment]));
  out.field("usedBytes", map.usedBytes[moment]);
  out.field("reservedBytes",
            map.reservedBytes.empty() ? std::nullopt : std::optional(map.reservedBytes[moment]));
  double padding = 0;
  for (const MemoryHolding& holding : holdings) padding += holding.paddingBytes;
  out.field("paddingBytes", padding).key("freePieces");
  if (map.segments.empty()) {
    out.null();
  } else {
    const FreePieces pieces = freePiecesAt(map, moment);
    out.beginObject()
        .field("count", pieces.count)
        .field("totalBytes", pieces.totalBytes)
        .field("largestBytes", pieces.largestBytes)
        .endObject();
  }
  std::array<bool, kBlockRoleCount> occurs{};
  for (const MemoryBlock& block : map.blocks) occurs[static_cast<size_t>(block.role)] = true;
  out.key("roles").beginArray();
  const std::array<double, kBlockRoleCount> roles = bytesByRole(holdings);
  for (uint8_t role = 0; role < kBlockRoleCount; ++role)
    out.beginObject()
        .field("role", nameOf(BlockRole{role}))
        .field("bytes", roles[role])
        .field("occurs", occurs[role] || roles[role] > 0)
        .endObject();
  out.endArray().key("tree").beginArray();
  for (const MemoryNode& node : memoryTree(map, moment, readGrouping(parameters))) {
    out.beginObject()
        .field("name", node.name)
        .field("parent", node.parent ? int64_t{*node.parent} : -1);
    out.field("bytes", node.bytes)
        .field("selfBytes", node.selfBytes)
        .field("blocks", node.blockCount);
    writeBlockPlace(out, map, node.largest);
    out.endObject();
  }
  out.endArray().endObject();
}

void memoryChartCall(Session& session, const JsonValue& parameters, Reply& out) {
  const MemoryMap& map = chosenMap(session, parameters);
  const uint32_t columns = toIndex(parameters["columns"], "columns", kMostColumns);
  const auto ownPlace = [&](std::string_view name) {
    const double place = requiredNumber(parameters, name);
    if (map.times.empty()) return std::clamp(place, -1e12, 1e12);
    return static_cast<double>(fromMillis(place)) -
           static_cast<double>(session.trace().hosts[map.host].clock.offset);
  };
  if (columns == 0 || ownPlace("end") < ownPlace("start"))
    throw invalidArgument("A chart needs a column, and an end that is not before its start.");
  MemoryChart& chart = session.run().memoryChart =
      chartOf(map, ownPlace("start"), ownPlace("end"), columns);
  out.beginObject().endObject();
  out.attach("moments", std::span<const uint32_t>(chart.moments));
  out.attach("usedBytes", std::span<const double>(chart.usedBytes));
  out.attach("reservedBytes", std::span<const double>(chart.reservedBytes));
  out.attach("roleBytes", std::span<const double>(chart.roleBytes));
  out.attach("bands.block", std::span<const uint32_t>(chart.blocks));
  out.attach("bands.firstColumn", std::span<const uint32_t>(chart.firstColumns));
  out.attach("bands.endColumn", std::span<const uint32_t>(chart.endColumns));
  out.attach("bands.bytes", std::span<const double>(chart.blockBytes));
  out.attach("bands.role", std::span<const uint8_t>(chart.blockRoles));
}

void memoryBlockCall(Session& session, const JsonValue& parameters, Reply& out) {
  const MemoryMap& map = chosenMap(session, parameters);
  const uint32_t index = requiredIndex(parameters, "block");
  if (index >= map.blocks.size())
    throw invalidArgument("There is no block " + std::to_string(index) + ".");
  const MemoryBlock& block = map.blocks[index];
  const BlockOwner& owner = map.owners[block.owner];
  out.beginObject()
      .field("bytes", block.bytes)
      .field("role", nameOf(block.role))
      .field("op", owner.op);
  out.field("module", owner.module).field("source", owner.source).field("shape", owner.shape);
  writeBlockPlace(out, map, &block);
  out.endObject();
}

}  // namespace

std::vector<Call> memoryCalls() {
  return {
      {"allocators", allocatorsCall, Pace::kSliced},
      {"memory", memoryCall, Pace::kSliced},
      {"memoryChart", memoryChartCall, Pace::kSliced},
      {"memoryBlock", memoryBlockCall, Pace::kSliced},
  };
}

}  // namespace tracelane::rpc
