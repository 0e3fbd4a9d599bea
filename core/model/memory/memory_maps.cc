#include "core/model/memory/memory_maps.h"

#include <map>

#include "core/base/time_slice.h"
#include "core/model/memory/planned_memory.h"
#include "core/model/memory/recorded_memory.h"

namespace tracelane {
namespace {

struct KeptMaps {
  std::map<const Allocator*, MemoryMap> recorded;
  std::map<const ProgramFile*, std::vector<MemoryMap>> planned;
};

}  // namespace

const MemoryMap& mapOf(HostSet& hostSet, HostId host, const Allocator& allocator) {
  auto& kept = hostSet.kept<KeptMaps>().recorded;
  if (!kept.contains(&allocator)) {
    kept.emplace(&allocator, mapRecordedMemory(hostSet.model(), host, allocator));
    pauseIfDue();
  }
  return kept.at(&allocator);
}

const std::vector<MemoryMap>& mapsOf(HostSet& hostSet, ProgramFile& program) {
  auto& kept = hostSet.kept<KeptMaps>().planned;
  if (!kept.contains(&program)) {
    kept.emplace(&program, mapPlannedMemory(program));
    pauseIfDue();
  }
  return kept.at(&program);
}

std::vector<const MemoryMap*> memoryMaps(HostSet& hostSet, std::optional<std::string_view> name) {
  std::vector<const MemoryMap*> maps;
  for (const HostId host : hostSet.hosts()) {
    for (const Allocator& allocator : hostSet.model().allocators(host)) {
      if (!name || name == allocator.name) maps.push_back(&mapOf(hostSet, host, allocator));
    }
  }
  for (ProgramFile* program : hostSet.model().programs().distinct()) {
    if (name && !name->starts_with(program->label())) continue;
    for (const MemoryMap& map : mapsOf(hostSet, *program)) {
      if (!name || name == map.name) maps.push_back(&map);
    }
  }
  return maps;
}

}  // namespace tracelane
