#include <algorithm>

#include "core/base/numbers.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/xprof/tool.h"

namespace tracelane {
namespace {

struct Kernel : OpSums {
  std::string_view name;
  std::string_view opName;
  std::string grid;
  std::string block;
  double registers = kUnknown;
  double sharedBytes = kUnknown;
  double occupancyPercent = kUnknown;
  // Launches from other ops than `opName` are in the row too.
  bool hasOtherOps = false;
  bool eligible = false;
  Picos shortest = kForever;
};

// "x,y,z", from "8,2" or "[8, 2, 1]". Empty where the launch does not say.
std::string dimensionsOf(std::string_view text) {
  std::string dimensions;
  for (const char c : text) {
    if (isDigit(c) || c == ',') dimensions += c;
  }
  while (!dimensions.empty() && std::count(dimensions.begin(), dimensions.end(), ',') < 2) {
    dimensions += ",1";
  }
  return dimensions;
}

void readKernelDetails(std::string details, Kernel& kernel) {
  std::replace(details.begin(), details.end(), '\n', ' ');
  for (std::string_view rest = details; !rest.empty();) {
    std::string_view value = takePart(rest, " ");
    const std::string_view key = takePart(value, ":");
    const double number = parseDouble(value).value_or(kUnknown);
    if (key == "regs") kernel.registers = number;
    if (key == "occ_pct") kernel.occupancyPercent = number;
    if (key == "grid") kernel.grid = dimensionsOf(value);
    if (key == "block") kernel.block = dimensionsOf(value);
    if (isAnyOf(key, "static_shared|dynamic_shared|shm")) {
      kernel.sharedBytes = std::fmax(kernel.sharedBytes, 0) + number;
    }
  }
}

// An einsum of two operands is a matrix product.
bool isProduct(std::string_view equation) {
  const std::string_view operands = takePart(equation, "->");
  return !equation.empty() && std::count(operands.begin(), operands.end(), ',') == 1;
}

Kernel describeKernel(HostSet& hostSet, HostId host, const Tally& tally) {
  const Trace& trace = hostSet.trace();
  const Event& event = tally.longest;
  const auto number = [&](std::string_view key) {
    return trace.arg(event, key).number().value_or(kUnknown);
  };
  Kernel kernel{OpSums::of(tally), fullName(trace, event)};
  kernel.shortest = tally.shortest;
  if (const ArgValue details = trace.arg(event, "kernel_details")) {
    readKernelDetails(details.toString(), kernel);
  } else {
    kernel.grid = dimensionsOf(trace.arg(event, "grid").text());
    kernel.block = dimensionsOf(trace.arg(event, "block").text());
    kernel.registers = number("registers per thread");
    kernel.sharedBytes = number("shared memory");
    kernel.occupancyPercent = number("est. achieved occupancy %");
  }
  RunModel& model = hostSet.model();
  kernel.opName = tally.owner != kNoTally
                      ? trace.name(model.measurements(host).tallies[tally.owner].longest)
                      : model.origins(host).of(event).frameworkOp.name;
  kernel.eligible =
      mayUseTensorCores(kernel.opName) || isProduct(trace.arg(event, "equation").text());
  return kernel;
}

std::vector<Kernel> findKernels(HostSet& hostSet) {
  KeyTable index;
  std::vector<Kernel> kernels;
  for (const HostId host : hostSet.hosts()) {
    for (const Tally& tally : hostSet.model().measurements(host).tallies) {
      if (!tally.onDevice || !hostSet.roles()[tally.longest].has(trait::kKernel)) continue;
      Kernel kernel = describeKernel(hostSet, host, tally);
      // XProf does not read the op from the stat that TensorFlow used until 2021, so it does not
      // split a kernel's row by it.
      const bool splitsByOp = !hostSet.trace().arg(tally.longest, "level 0");
      uint64_t key =
          mixHash(load<uint64_t>(&kernel.registers), 1) + load<uint64_t>(&kernel.sharedBytes);
      for (const std::string_view text : std::initializer_list<std::string_view>{
               kernel.name, splitsByOp ? kernel.opName : "", kernel.grid, kernel.block}) {
        key = mixHash(key, hashBytes(text));
      }
      const uint32_t at = index.indexOf(key);
      if (at == kernels.size()) {
        kernels.push_back(std::move(kernel));
      } else {
        kernels[at].hasOtherOps |= kernel.opName != kernels[at].opName;
        kernels[at].eligible |= kernel.eligible;
        kernels[at].add(kernel);
        kernels[at].shortest = std::min(kernels[at].shortest, kernel.shortest);
      }
    }
  }
  return kernels;
}

Report run(HostSet& hostSet, const ToolOptions&) {
  Table table("Kernels",
              "rank|Rank\nkernel_name|Kernel Name|s\nregisters_per_thread|Registers per thread\n"
              "shmem_bytes|Shared Mem bytes\nblock_dim|Block dim|s\ngrid_dim|Grid dim|s\n"
              "occupancy_pct|Theoretical Occupancy %\n"
              "is_op_tensor_core_eligible|Op is TensorCore eligible|b\n"
              "is_kernel_using_tensor_core|Kernel uses TensorCore|b\nop_name|Op Name|s\n"
              "occurrences|Occurrences\ntotal_duration_us|Total Duration (μs)\n"
              "avg_duration_us|Avg Duration (μs)\nmin_duration_us|Min Duration (μs)\n"
              "max_duration_us|Max Duration (μs)");
  const std::vector<Kernel> kernels = findKernels(hostSet);
  for (const uint32_t at : sortedIndexes(kernels.size(), [&](uint32_t a, uint32_t b) {
         return kernels[a].total > kernels[b].total;
       })) {
    const Kernel& kernel = kernels[at];
    const bool uses = usesTensorCores(kernel.name);
    table.row(kernel.event).number(static_cast<double>(table.rowCount())).text(kernel.name);
    table.numbers({kernel.registers, kernel.sharedBytes}).text(kernel.block).text(kernel.grid);
    table.number(kernel.occupancyPercent).flag(kernel.eligible || (uses && !kernel.opName.empty()));
    table.flag(uses).text(
        std::string(kernel.opName).append(kernel.hasOtherOps ? " and others" : ""));
    table.numbers({kernel.count, toMicros(kernel.total), toMicros(kernel.total) / kernel.count,
                   toMicros(kernel.shortest), toMicros(kernel.longest)});
  }
  return singleTable(std::move(table));
}

std::string_view missing(HostSet& hostSet) {
  if (hostSet.streamsHave(trait::kKernel)) return {};
  return "The profile has no GPU kernels. Record on a GPU, with device_tracer_level 1 in JAX and "
         "TensorFlow, or with ProfilerActivity.CUDA in PyTorch.";
}

}  // namespace

extern const Tool kKernelStats{"kernel_stats", "GPU kernels", missing, run};

}  // namespace tracelane
