#include "core/model/ops/op_table.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/dialects/torch_cost.h"
#include "core/hlo/hlo_cost.h"
#include "core/model/ops/instruction_text.h"

namespace tracelane {
namespace {

void sortRows(std::vector<OpRow>& rows) {
  sortBy(rows, [](const OpRow& row) { return std::pair(-row.self, row.name); });
}

void mergeRow(uint64_t key, const OpRow& row, KeyTable& index, std::vector<OpRow>& rows) {
  const uint32_t at = index.indexOf(key);
  if (at == rows.size()) {
    rows.push_back(row);
    return;
  }
  rows[at].add(row);
  rows[at].eager |= row.eager;
  rows[at].kernelTime += row.kernelTime;
  rows[at].tensorCoreTime += row.tensorCoreTime;
}

uint64_t sideKey(const OpRow& row, std::string_view name) {
  return mixHash(hashBytes(name), row.onDevice ? 1 : 2);
}

// One XLA instruction may run as several kernels, so its cost is counted for the run as a whole.
void estimateHloCost(OpRow& row, double runs) {
  const OpOrigin& origin = row.origin;
  if (origin.instruction == nullptr) return;
  if (std::isnan(row.flops)) {
    row.flops = runs * flopsOf(*origin.program, *origin.instruction).value_or(kUnknown);
  }
  if (std::isnan(row.bytes))
    row.bytes = runs * bytesAccessedBy(*origin.program, *origin.instruction);
}

}  // namespace

OpSums OpSums::of(const Tally& tally) {
  return {static_cast<double>(tally.count),
          tally.total,
          tally.self,
          tally.flops,
          tally.bytes,
          tally.longest.id,
          tally.longest.duration};
}

void OpSums::add(const OpSums& other) {
  count += other.count;
  total += other.total;
  self += other.self;
  flops += other.flops;
  bytes += other.bytes;
  if (other.longest <= longest) return;
  longest = other.longest;
  event = other.event;
}

PicoSum OpTable::selfTime(bool onDevice) const {
  PicoSum sum = 0;
  for (const OpRow& row : frameworkOps) sum += row.onDevice == onDevice ? row.self : 0;
  return sum;
}

bool OpTable::hasDeviceOps() const {
  return std::any_of(frameworkOps.begin(), frameworkOps.end(),
                     [](const OpRow& row) { return row.onDevice; });
}

std::vector<TorchWork> torchWorkOf(const Trace& trace, const Roles& roles,
                                   const HostTallies& hostTallies) {
  const std::vector<Tally>& tallies = hostTallies.tallies;
  std::vector<TorchWork> work(tallies.size());
  std::vector<uint8_t> costed(tallies.size());
  // Under autocast an op casts its inputs and calls itself, and only the inner call has the real
  // types.
  std::vector<bool> callsItself(tallies.size());
  for (const Tally& tally : tallies) {
    if (!tally.onDevice && tally.owner != kNoTally &&
        trace.name(tally.longest) == trace.name(tallies[tally.owner].longest))
      callsItself[tally.owner] = true;
  }
  for (size_t i = 0; i < tallies.size(); ++i) {
    const Tally& tally = tallies[i];
    const Tally* owner = tally.owner == kNoTally ? nullptr : &tallies[tally.owner];
    if (tally.onDevice && owner != nullptr) {
      work[tally.owner].ownDeviceTime += tally.total;
      if (means(trace.name(tally.longest), Meaning::kTensorCoreKernel))
        work[tally.owner].tensorCoreTime += tally.total;
    }
    if (!roles[tally.longest].has(trait::kTorchOp)) continue;
    costed[i] = owner != nullptr ? costed[tally.owner] : 0;
    if (costed[i] != 0 || callsItself[i]) continue;
    if (const auto cost = torchOpCost(trace, tally.longest, owner ? &owner->longest : nullptr)) {
      costed[i] = 1;
      work[i].flops = cost->flops * static_cast<double>(tally.count);
      work[i].bytes = cost->bytes * static_cast<double>(tally.count);
    }
  }
  for (size_t i = tallies.size(); i-- > 0;) {
    work[i].deviceTime += work[i].ownDeviceTime;
    if (tallies[i].owner == kNoTally) continue;
    work[tallies[i].owner].deviceTime += work[i].deviceTime;
    work[tallies[i].owner].tensorCoreTime += work[i].tensorCoreTime;
  }
  return work;
}

std::optional<OpRow> describeOp(RunModel& model, HostId host, const HostTallies& hostTallies,
                                const Tally& tally) {
  const Trace& trace = model.trace();
  const EventRef& event = tally.longest;
  const Role& role = model.roles()[event];
  if (!tally.onDevice && !role.has(trait::kAnyOp)) return {};
  OpRow row{OpSums::of(tally), tally.onDevice};
  row.example = event;
  row.origin = model.origins(host).of(event);
  row.instruction = trace.name(event);
  row.eager = tally.eager || fieldOf(trace, event, Field::kIsEager).integer() == 1;

  OpName op = row.origin.frameworkOp;
  if (role.has(trait::kTorchOp) || tally.owner != kNoTally) {
    const EventRef& torchOp = tally.onDevice && tally.owner != kNoTally
                                  ? hostTallies.tallies[tally.owner].longest
                                  : event;
    op = {.name = trace.name(torchOp), .type = trace.name(torchOp)};
    row.eager = true;
  } else if (!tally.onDevice && !role.has(trait::kHloOp)) {
    op = parseOpName(fullName(trace, event));
    row.instruction = op.name;
  }
  row.category = op.type;
  if (role.has(trait::kHloOp)) {
    row.instruction = row.origin.hloName();
    row.category = categoryOf(trace, row);
  }
  // A copy that no op asked for, such as a transfer by the runtime.
  const bool isTorch = (model.roles().host(host).threadTraits & trait::kTorchOp) != 0;
  if (op.name.empty() && !isTorch && role.has(trait::kCorrelated) &&
      !role.has(trait::kKernel | trait::kHloOp)) {
    return {};
  }
  row.name = op.name.empty() ? row.instruction : op.name;
  row.type = op.name.empty() ? "Unknown" : op.type;
  if (row.category.empty()) row.category = row.type;
  if (tally.onDevice && role.has(trait::kKernel)) {
    row.kernelTime = row.total;
    row.tensorCoreTime = means(trace.name(event), Meaning::kTensorCoreKernel) ? row.total : 0;
  }
  return row;
}

void OpTableBuilder::add(HostId host, const HostTallies& hostTallies) {
  const Trace& trace = model_->trace();
  const std::vector<TorchWork> torchWork = torchWorkOf(trace, model_->roles(), hostTallies);
  PicoSum hostTime = 0;
  PicoSum deviceTime = 0;
  // For each instruction, the runs whose cost is counted already.
  KeyTable runIndex;
  std::vector<double> costedRuns;
  for (size_t i = 0; i < hostTallies.tallies.size(); ++i) {
    const Tally& tally = hostTallies.tallies[i];
    std::optional<OpRow> described = describeOp(*model_, host, hostTallies, tally);
    if (!described) continue;
    OpRow& row = *described;
    (row.onDevice ? deviceTime : hostTime) += row.self;

    uint64_t key = mixHash(sideKey(row, row.name), hashBytes(row.instruction));
    if (!row.origin.hloPath.empty()) {
      key = mixHash(mixHash(key, hashBytes(row.origin.module)), row.origin.programId.value_or(0));
      double& costed = itemFor(key, runIndex, costedRuns);
      const bool isKernel = model_->roles()[tally.longest].has(trait::kCorrelated);
      const double runs = isKernel ? std::max(0.0, row.count - costed) : row.count;
      estimateHloCost(row, runs);
      costed += runs;
      // The bytes of an asynchronous copy move between its two instructions, not within either.
      if (means(row.category, Meaning::kCopyStart) || means(row.category, Meaning::kCopyWait))
        row.bytes = kUnknown;
    }
    const TorchWork& work = torchWork[i];
    if (hostTallies.activeDevices == 0 && !std::isnan(work.flops)) {
      row.flops = work.flops;
      row.bytes = work.bytes;
    }
    mergeRow(key, row, instructionIndex_, table_.instructions);
    if (work.ownDeviceTime == 0) continue;
    // The cost of an op goes to the one inside it that launched the most of its work.
    size_t costly = i;
    while (std::isnan(torchWork[costly].flops) && hostTallies.tallies[costly].owner != kNoTally) {
      costly = hostTallies.tallies[costly].owner;
    }
    const bool isMain = 2 * work.ownDeviceTime > torchWork[costly].deviceTime;
    itemFor(hashBytes(row.name), launcherIndex_, launchers_)
        .add({.count = row.count,
              .flops = isMain ? torchWork[costly].flops : kUnknown,
              .bytes = isMain ? torchWork[costly].bytes : kUnknown});
  }
  table_.hostIdle.self += std::max<PicoSum>(0, hostTallies.threadSpans - hostTime);
  if ((model_->roles().host(host).streamTraits & trait::kMayOverlap) != 0)
    deviceTime = hostTallies.deviceBusy;
  table_.deviceIdle.self += std::max<PicoSum>(0, hostTallies.deviceSpans - deviceTime);
}

OpTable OpTableBuilder::finish() && {
  KeyTable index;
  std::vector<OpRow>& ops = table_.frameworkOps;
  for (const OpRow& instruction : table_.instructions) {
    const uint64_t key = sideKey(instruction, instruction.name);
    const uint32_t known = index.find(key);
    const double before = known == KeyTable::kAbsent ? 0 : ops[known].count;
    mergeRow(key, instruction, index, ops);
    // Each run of an op runs several of its instructions.
    ops[index.find(key)].count = std::max(before, instruction.count);
  }
  for (OpRow& op : ops) {
    const uint32_t launcher = launcherIndex_.find(hashBytes(op.name));
    if (!op.onDevice || launcher == KeyTable::kAbsent) continue;
    op.count = launchers_[launcher].count;
    op.flops = launchers_[launcher].flops;
    op.bytes = launchers_[launcher].bytes;
  }
  for (OpRow* idle : {&table_.hostIdle, &table_.deviceIdle}) {
    idle->name = idle->type = "IDLE";
    idle->total = idle->self;
    idle->flops = idle->bytes = kUnknown;
  }
  table_.deviceIdle.onDevice = true;
  sortRows(table_.instructions);
  sortRows(ops);
  return std::move(table_);
}

}  // namespace tracelane
