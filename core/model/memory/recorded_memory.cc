#include "core/model/memory/recorded_memory.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/dialects/owner_names.h"
#include "core/model/memory/allocation.h"
#include "core/model/memory/block_roles.h"
#include "core/model/owners/owners.h"

namespace tracelane {
namespace {

struct BlockFields {
  const ArgField* stack;
  const ArgField* category;
  const ArgField* older;
  const ArgField* change;
  const ArgField* pool;
  const ArgField* free;
  const ArgField* allocated;
};

class MapBuilder {
 public:
  MapBuilder(RunModel& model, HostId host, const Allocator& allocator)
      : trace_(&model.trace()),
        roles_(&model.roles()),
        owners_(&model.owners(host)),
        allocator_(&allocator),
        map_{.name = allocator.name, .host = host, .peak = static_cast<Moment>(allocator.peak)} {}

  MemoryMap build() && {
    const size_t count = allocator_->samples.size();
    for (auto* series : {&map_.usedBytes, &map_.reservedBytes, &map_.times}) series->reserve(count);
    repeatInBatches([&] {
      addSample(allocator_->samples[map_.momentCount()]);
      return map_.momentCount() < count;
    });
    if (!knowsReserved_) map_.reservedBytes = {};
    addSegmentsAndFailures();
    inferRoles(map_);
    addNotes();
    return std::move(map_);
  }

 private:
  const BlockFields& fieldsOf(TypeId type) {
    const uint32_t index = types_.indexOf(type);
    if (index < fields_.size()) return fields_[index];
    const auto field = [&](Field wanted) { return findField(*trace_, type, wanted); };
    return fields_.emplace_back(BlockFields{
        field(Field::kAllocationStack), field(Field::kBlockCategory),
        field(Field::kPredatesRecording), field(Field::kBytesChange), field(Field::kPoolBytes),
        field(Field::kFreeBytes), field(Field::kAllocatedBytes)});
  }

  void addSample(const MemorySample& sample) {
    const Event event = trace_->event(sample.event);
    const BlockFields& fields = fieldsOf(event.type);
    const auto bytes = [&](const ArgField* field) {
      return boundedBytes(trace_->arg(event, field));
    };
    const Moment moment = map_.momentCount();
    map_.usedBytes.push_back(sample.bytesInUse);
    map_.times.push_back(sample.sinceHostStart);
    const int64_t reserved =
        fields.free != nullptr ? sample.bytesInUse + bytes(fields.free) : bytes(fields.pool);
    knowsReserved_ |= reserved > 0;
    map_.reservedBytes.push_back(reserved);
    if (allocator_->relative) return;

    // Holds the block's place plus one, and 0 once it is freed.
    uint32_t& live = itemFor(sample.address, addresses_, liveBlocks_);
    if (live != 0) map_.blocks[live - 1].freed = moment;
    live = 0;
    if (!sample.isAllocation) return;
    MemoryBlock block{.bytes = std::abs(bytes(fields.change)),
                      .address = sample.address,
                      .born = moment,
                      .event = event.id,
                      .isOlder = fields.older != nullptr};
    if (fields.allocated != nullptr) {
      const Allocation allocation = describeAllocation(*trace_, *roles_, event);
      block.bytes = allocation.allocationBytes;
      block.paddingBytes =
          std::max<int64_t>(0, allocation.allocationBytes - allocation.requestedBytes);
      namesTensors_ = true;
      block.owner = ownerOfTensor(event, allocation);
    } else {
      block.owner = ownerOf(event, trace_->arg(event, fields.stack));
    }
    if (fields.category != nullptr)
      block.role = roleOfCategory(trace_->arg(event, fields.category).text());
    map_.blocks.push_back(block);
    live = static_cast<uint32_t>(map_.blocks.size());
  }

  // What the events around it say.
  [[nodiscard]] BlockOwner ownerAt(SiteIndex index) const {
    const Sites& sites = owners_->sites();
    const Site& site = sites[index];
    BlockOwner owner{.op = std::string(trace_->strings[site.call]),
                     .module = std::string(sites.modules.path(site.module)),
                     .source = std::string(sites.sources.name(site.source))};
    for (PathIndex at = site.source; at != kNoPath; at = sites.sources[at].parent)
      owner.stack.append(owner.stack.empty() ? "" : "\n").append(sites.sources.name(at));
    if (site.op != kEmptyString) owner.phase = site.backward ? Phase::kBackward : Phase::kForward;
    for (PathIndex at = site.module; at != kNoPath; at = sites.modules[at].parent) {
      if (!sites.modules[at].isModule)
        owner.phase = std::max(owner.phase, phaseOfScope(sites.modules.name(at)));
    }
    return owner;
  }

  uint32_t ownerOf(const Event& event, const ArgValue& stack) {
    const SiteIndex site = owners_->siteOf(event.id);
    const uint32_t index = ownerIndex_.indexOf(pairKey(stack.textId(), site));
    if (index < map_.owners.size()) return index;
    BlockOwner& owner = map_.owners.emplace_back(ownerAt(site));
    if (stack.text().empty()) return index;
    const StackFacts facts = readStack(stack.text());
    owner.op = facts.op;
    owner.source = facts.source;
    owner.stack = stack.text();
    owner.phase =
        facts.phase == Phase::kModelSetUp ? facts.phase : std::max(owner.phase, facts.phase);
    for (const std::string_view call : facts.forwardCalls)
      owner.module.append(owner.module.empty() ? "" : "/").append(call);
    return index;
  }

  // TensorFlow's and XLA's allocators name the op and the shape themselves.
  uint32_t ownerOfTensor(const Event& event, const Allocation& allocation) {
    const std::string_view op = means(allocation.op, Meaning::kPlaceholderOp) ? "" : allocation.op;
    const SiteIndex site = owners_->siteOf(event.id);
    const uint32_t index =
        ownerIndex_.indexOf(pairKey(mixHash(hashBytes(op), hashBytes(allocation.shape)), site));
    if (index < map_.owners.size()) return index;
    BlockOwner& owner = map_.owners.emplace_back(ownerAt(site));
    owner.shape = allocation.shape;
    if (op.empty()) return index;
    owner.op = op;
    const OpScopes scopes = readOpScopes(op);
    owner.module.clear();
    owner.phase = scopes.backward ? Phase::kBackward : Phase::kForward;
    for (const std::string& name : scopes.names) {
      owner.module.append(owner.module.empty() ? "" : "/").append(name);
      owner.phase = std::max(owner.phase, phaseOfScope(name));
    }
    return index;
  }

  void addSegmentsAndFailures() {
    const Trace& trace = *trace_;
    const auto deviceOf = [&](const Event& event) {
      return std::pair(fieldOf(trace, event, Field::kAllocatorDeviceType).integer(),
                       fieldOf(trace, event, Field::kAllocatorDevice).integer());
    };
    const auto device = deviceOf(trace.event(allocator_->samples[0].event));
    std::vector<EventRef> found;
    for (const TrackId id : roles_->host(map_.host).tracks) {
      forEachWith(trace, *roles_, trace.tracks()[id], trait::kMemorySegment | trait::kOutOfMemory,
                  [&](const Event& event) {
                    if (deviceOf(event) == device) found.emplace_back(event);
                  });
    }
    sortBy(found, [](const EventRef& event) { return event.start; });
    for (const EventRef& event : found) {
      const Picos time = event.start - trace.hosts[map_.host].clock.offset;
      const auto next = static_cast<Moment>(
          std::upper_bound(map_.times.begin(), map_.times.end(), time) - map_.times.begin());
      if ((*roles_)[event].has(trait::kOutOfMemory)) {
        map_.failures.push_back({std::max(next, 1U) - 1, event.id, map_.segments.size()});
        continue;
      }
      const auto bits = [&](Field field) {
        return static_cast<uint64_t>(fieldOf(trace, event, field).integer().value_or(0));
      };
      const int64_t change = boundedBytes(fieldOf(trace, event, Field::kBytesChange));
      const uint64_t start = bits(Field::kAddress);
      map_.segments.push_back({next,
                               start,
                               {start + static_cast<uint64_t>(std::abs(change)),
                                bits(Field::kMemoryStream), bits(Field::kIsExpandable) != 0},
                               change < 0});
    }
    if (!map_.segments.empty() || !trace.hosts[map_.host].hasTimeline)
      map_.source = MemoryMap::Source::kSnapshot;
  }

  void addNotes() {
    const bool isSnapshot = map_.source == MemoryMap::Source::kSnapshot;
    if (allocator_->relative) {
      map_.notes.emplace_back(
          "This profile records the size of each allocation but no address, so a free cannot be "
          "paired with its block, and no owner can be named. Use counts from the recording's "
          "start. "
          "Record with profile_memory=True and with_stack=True in PyTorch 1.10 or later, or take a "
          "memory snapshot.");
      return;
    }
    double unnamed = static_cast<double>(map_.peakBytes());
    double unstacked = 0;
    for (const MemoryBlock& block : map_.blocks) {
      if (!block.isAliveAt(map_.peak)) continue;
      const BlockOwner& owner = map_.owners[block.owner];
      if (block.isOlder && owner.stack.empty()) continue;
      unnamed -= static_cast<double>(block.bytes);
      if (owner.stack.empty() && owner.module.empty() && (owner.op.empty() || !namesTensors_))
        unstacked += static_cast<double>(block.bytes);
    }
    const double least = std::max(0.0, 0.05 * static_cast<double>(map_.peakBytes()));
    if (unnamed > least) {
      map_.notes.push_back(sentence(
          "{} at the peak was allocated before the recording began, so it has no op or stack. {}",
          {bytesText(unnamed), isSnapshot ? "Call _record_memory_history() before the model is "
                                            "built, with a larger max_entries."
                                          : "Start the recording before the model is built."}));
    }
    if (unstacked > least) {
      std::string_view advice = "Record with with_stack=True.";
      if (isSnapshot) advice = "Record with stacks=\"all\", which also covers the backward pass.";
      if (namesTensors_)
        advice =
            "This allocator does not see inside compiled programs: look at a program's own plan.";
      map_.notes.push_back(sentence("{} at the peak has no op, module or stack. {}",
                                    {bytesText(unstacked), advice}));
    }
  }

  const Trace* trace_;
  const Roles* roles_;
  const Owners* owners_;
  const Allocator* allocator_;
  MemoryMap map_;
  KeyTable types_;
  std::deque<BlockFields> fields_;
  KeyTable addresses_;
  std::vector<uint32_t> liveBlocks_;
  KeyTable ownerIndex_;
  bool knowsReserved_ = false;
  bool namesTensors_ = false;
};

}  // namespace

MemoryMap mapRecordedMemory(RunModel& model, HostId host, const Allocator& allocator) {
  return MapBuilder(model, host, allocator).build();
}

}  // namespace tracelane
