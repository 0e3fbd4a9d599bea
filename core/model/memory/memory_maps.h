#pragma once

#include <optional>
#include <vector>

#include "core/model/host_set.h"
#include "core/model/memory/memory_map.h"

namespace tracelane {

// Each map is made when it is first asked for, and then kept. All of these may pause.

const MemoryMap& mapOf(HostSet& hostSet, HostId host, const Allocator& allocator);
// One for each memory space that it uses. Empty for a program without a buffer assignment.
const std::vector<MemoryMap>& mapsOf(HostSet& hostSet, ProgramFile& program);

// The allocators of these hosts, then the programs. With a name, only those that have it.
std::vector<const MemoryMap*> memoryMaps(HostSet& hostSet,
                                         std::optional<std::string_view> name = {});

}  // namespace tracelane
