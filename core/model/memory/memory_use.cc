#include "core/model/memory/memory_use.h"

#include "core/base/key_table.h"
#include "core/base/ordering.h"
#include "core/model/roles.h"

namespace tracelane {
namespace {

// The arguments of one type of memory event.
struct Fields {
  // The sign of `change` tells an allocation from a free, and the allocator is a type of device.
  bool bySign = false;
  bool isAllocation = false;
  const ArgField* allocator = nullptr;
  const ArgField* device = nullptr;
  const ArgField* allocated = nullptr;
  const ArgField* reserved = nullptr;
  const ArgField* change = nullptr;
  const ArgField* address = nullptr;
};

Fields fieldsOf(const Trace& trace, const Event& event) {
  const auto field = [&](Field wanted) { return findField(trace, event.type, wanted); };
  const Name name(trace.name(event));
  const bool bySign = name.means(Meaning::kMemoryChange);
  return {.bySign = bySign,
          .isAllocation = name.means(Meaning::kAllocation),
          .allocator = field(bySign ? Field::kAllocatorDeviceType : Field::kAllocatorName),
          .device = field(Field::kAllocatorDevice),
          .allocated = field(Field::kBytesInUse),
          .reserved = field(Field::kStackBytes),
          .change = field(Field::kBytesChange),
          .address = field(Field::kAddress)};
}

std::string allocatorName(const Trace& trace, const Event& event, const Fields& fields) {
  const ArgValue name = trace.arg(event, fields.allocator);
  if (!fields.bySign) return name.toString();
  return name.integer() == 0 ? "CPU" : "GPU " + trace.arg(event, fields.device).toString();
}

void finish(Allocator& allocator) {
  std::vector<MemorySample>& samples = allocator.samples;
  sortBy(samples, [](const MemorySample& sample) { return sample.sinceHostStart; });
  samples.shrink_to_fit();
  for (size_t i = 1; i < samples.size(); ++i) {
    if (allocator.relative) samples[i].bytesInUse += samples[i - 1].bytesInUse;
    if (samples[i].bytesInUse >= samples[allocator.peak].bytesInUse) allocator.peak = i;
  }
}

}  // namespace

std::vector<size_t> Allocator::liveAt(size_t last, size_t from) const {
  std::vector<size_t> live;
  if (relative) return live;
  KeyTable addresses;
  for (size_t i = from; i <= last; ++i) {
    // Holds the sample's index plus one, and 0 once it is freed.
    size_t& open = itemFor(samples[i].address, addresses, live);
    if (open == 0 || !samples[i].isAllocation) open = samples[i].isAllocation ? i + 1 : 0;
  }
  std::erase(live, 0);
  for (size_t& index : live) --index;
  return live;
}

std::vector<Allocator> readAllocators(const Trace& trace, const Roles& roles, HostId host) {
  std::vector<Allocator> allocators;
  std::vector<Fields> fieldsOfTypes;
  KeyTable types;
  KeyTable names;
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    if (track.kind == TrackKind::kUntimed) continue;
    forEachWith(trace, roles, track, trait::kMemory, [&](const Event& event) {
      const uint32_t type = types.indexOf(event.type);
      if (type == fieldsOfTypes.size()) fieldsOfTypes.push_back(fieldsOf(trace, event));
      const Fields& fields = fieldsOfTypes[type];
      // Sizes beyond any memory are damage, and would overflow the sums.
      const auto bytes = [&](const ArgField* field) {
        return static_cast<int64_t>(idBits(trace, event, field)) % (int64_t{1} << 48);
      };
      const uint64_t key = pairKey(trace.arg(event, fields.allocator).bits() * 2 + fields.bySign,
                                   idBits(trace, event, fields.device));
      Allocator& allocator = itemFor(key, names, allocators);
      if (allocator.samples.empty()) {
        allocator.name = allocatorName(trace, event, fields);
        allocator.process = track.process;
        allocator.relative = fields.bySign && fields.allocated == nullptr;
      }
      allocator.samples.push_back({event.start - trace.hosts[host].clock.offset,
                                   allocator.relative
                                       ? bytes(fields.change)
                                       : bytes(fields.allocated) + bytes(fields.reserved),
                                   idBits(trace, event, fields.address), event.id,
                                   fields.isAllocation || bytes(fields.change) > 0});
    });
  }
  for (Allocator& allocator : allocators) finish(allocator);
  sortBy(allocators, [](const Allocator& allocator) { return allocator.name; });
  return allocators;
}

}  // namespace tracelane
