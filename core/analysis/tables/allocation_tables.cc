// The tables that all three sources of memory fill.

#include <array>
#include <charconv>

#include "core/analysis/tables/catalog.h"
#include "core/base/ordering.h"
#include "core/model/memory/memory_maps.h"

namespace tracelane {
namespace {

struct AllocationRow {
  const MemoryMap* map;
  const MemoryBlock* block;

  [[nodiscard]] const BlockOwner& owner() const { return map->owners[block->owner]; }
};

// A time is no moment of a program, so it leaves programs out unless one is named.
std::vector<const MemoryMap*> chosenMaps(const TableRequest& request) {
  if (request.columnsOnly) return {};
  const std::optional<std::string_view> name = request.wanted("allocator");
  std::vector<const MemoryMap*> maps = memoryMaps(request.hostSet, name);
  if (request.moment.time && !name)
    std::erase_if(maps, [](const MemoryMap* map) { return map->times.empty(); });
  return maps;
}

std::string addressText(uint64_t address) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.data(),
                     std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr);
}

template <class Row>
void addOwnerColumns(TableBuilder<Row>& table) {
  const auto part = [](std::string BlockOwner::*member) {
    return [member](const Row& row) { return std::string_view(row.owner().*member); };
  };
  table.text("op", "Op", part(&BlockOwner::op));
  table.text("module", "Module", part(&BlockOwner::module));
  table.text("source", "Source", part(&BlockOwner::source));
  table.text("shape", "Shape", part(&BlockOwner::shape));
  table.text("instruction", "Instruction", part(&BlockOwner::instruction));
  table.text("stack", "Stack", part(&BlockOwner::stack)).detail();
}

template <class Row>
void addMapColumns(TableBuilder<Row>& table, const Trace* trace) {
  table.text("allocator", "Allocator", [](auto& row) { return std::string_view(row.map->name); });
  table.text("host", "Host", [trace](auto& row) {
    return row.map->program.empty() ? std::string_view(trace->hosts[row.map->host].name) : "";
  });
  table.text("program", "Program", [](auto& row) { return std::string_view(row.map->program); })
      .detail();
}

template <class Row>
void addNotes(TableBuilder<Row>& table, const std::vector<const MemoryMap*>& maps) {
  const auto fullest = std::max_element(
      maps.begin(), maps.end(), [](auto* a, auto* b) { return a->peakBytes() < b->peakBytes(); });
  if (fullest == maps.end()) return;
  for (const std::string& note : (*fullest)->notes) table.note(note);
}

}  // namespace

Table allocationsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  const std::vector<const MemoryMap*> maps = chosenMaps(request);
  std::vector<AllocationRow> rows;
  for (const MemoryMap* map : maps) {
    const Moment moment = request.moment.in(*trace, *map);
    for (const MemoryBlock& block : map->blocks) {
      if (!request.moment.isSet() || block.isAliveAt(moment)) rows.push_back({map, &block});
    }
  }
  if (request.moment.isSet())
    sortBy(rows, [](const AllocationRow& row) { return -row.block->bytes; });

  const auto timeAt = [trace](const AllocationRow& row, Moment moment) {
    const std::optional<Picos> time = timeOf(*trace, *row.map, moment);
    return time ? static_cast<PicoSum>(*time) : kUnknown;
  };
  const auto startOf = [timeAt](const AllocationRow& row) {
    return row.block->isOlder ? kUnknown : timeAt(row, row.block->born);
  };
  TableBuilder<AllocationRow> table(std::move(rows));
  table.text("role", "Role", [](auto& row) { return nameOf(row.block->role); });
  table.bytes("bytes", "Size", [](auto& row) { return row.block->bytes; });
  table.bytes("padding_bytes", "Padding", [](auto& row) { return row.block->paddingBytes; })
      .detail();
  addOwnerColumns(table);
  table.time("start_ms", "Allocated", startOf);
  table.time("end_ms", "Freed", [timeAt](auto& row) { return timeAt(row, row.block->freed); })
      .detail();
  table.time("lifetime_ms", "Lifetime",
             [timeAt, startOf](auto& row) { return timeAt(row, row.block->freed) - startOf(row); });
  table
      .add("start_moment", "Allocated at moment", Unit::kId,
           [](auto& row) { return row.block->born; })
      .detail();
  table
      .add("end_moment", "Freed at moment", Unit::kId,
           [](auto& row) { return row.block->freed == kNeverFreed ? kUnknown : row.block->freed; })
      .detail();
  table
      .flag("at_peak", "Alive at the peak",
            [](auto& row) { return row.block->isAliveAt(row.map->peak); })
      .detail();
  table
      .flag("before_recording", "From before the recording",
            [](auto& row) { return row.block->isOlder; })
      .detail();
  table.text("address", "Address", [](auto& row) { return addressText(row.block->address); })
      .detail();
  addMapColumns(table, trace);
  table.event([](auto& row) { return row.block->event; });
  addNotes(table, maps);
  return table.finish();
}

Table memoryOwnersTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  const std::vector<const MemoryMap*> maps = chosenMaps(request);
  std::vector<MemoryHolding> rows;
  for (const MemoryMap* map : maps) {
    for (const MemoryHolding& holding : holdingsAt(*map, request.moment.in(*trace, *map)))
      rows.push_back(holding);
  }
  sortBy(rows,
         [](const MemoryHolding& row) { return std::pair(!row.map->program.empty(), -row.bytes); });
  TableBuilder<MemoryHolding> table(std::move(rows));
  table.text("role", "Role", [](auto& row) { return nameOf(row.role()); });
  table.bytes("bytes", "Held", &MemoryHolding::bytes);
  table.count("blocks", "Blocks", &MemoryHolding::blockCount);
  table.bytes("padding_bytes", "Padding", &MemoryHolding::paddingBytes).detail();
  addOwnerColumns(table);
  addMapColumns(table, trace);
  table.event([](auto& row) { return row.largest != nullptr ? row.largest->event : kNoEvent; });
  addNotes(table, maps);
  return table.finish();
}

}  // namespace tracelane
