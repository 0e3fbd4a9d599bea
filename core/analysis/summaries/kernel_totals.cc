#include "core/analysis/summaries/kernel_totals.h"

#include <algorithm>

#include "core/base/ordering.h"

namespace tracelane {
namespace {

// An einsum of two operands is a matrix product.
bool isProduct(std::string_view equation) {
  const std::string_view operands = takePart(equation, "->");
  return !equation.empty() && std::count(operands.begin(), operands.end(), ',') == 1;
}

KernelTotal describeKernel(HostSet& hostSet, HostId host, const Tally& tally,
                           const MultiprocessorLimits& limits) {
  const Trace& trace = hostSet.trace();
  const EventRef& event = tally.longest;
  KernelTotal kernel{OpSums::of(tally), fullName(trace, event)};
  kernel.shortest = tally.shortest;
  kernel.launch = readKernelLaunch(trace, event, limits);
  RunModel& model = hostSet.model();
  kernel.opName = tally.owner != kNoTally
                      ? trace.name(hostSet.tallies(host).tallies[tally.owner].longest)
                      : model.origins(host).of(event).frameworkOp.name;
  kernel.eligible = means(kernel.opName, Meaning::kTensorCoreOp) ||
                    isProduct(fieldOf(trace, event, Field::kEinsumEquation).text());
  return kernel;
}

}  // namespace

std::vector<KernelTotal> findKernelTotals(HostSet& hostSet) {
  // First all that may pause.
  for (const HostId host : hostSet.hosts()) hostSet.tallies(host);
  KeyTable index;
  std::vector<KernelTotal> kernels;
  for (const HostId host : hostSet.hosts()) {
    const MultiprocessorLimits limits =
        readMultiprocessorLimits(hostSet.trace(), hostSet.trace().hosts[host]);
    for (const Tally& tally : hostSet.tallies(host).tallies) {
      if (!tally.onDevice || !hostSet.roles()[tally.longest].has(trait::kKernel)) continue;
      KernelTotal kernel = describeKernel(hostSet, host, tally, limits);
      // XProf does not read the op from the stat that TensorFlow used until 2021, so it does not
      // split a kernel's row by it.
      const bool splitsByOp = !fieldOf(hostSet.trace(), tally.longest, Field::kFormerFrameworkOp);
      uint64_t key = mixHash(load<uint64_t>(&kernel.launch.registers), 1) +
                     load<uint64_t>(&kernel.launch.sharedBytes);
      for (const std::string_view text :
           std::initializer_list<std::string_view>{kernel.name, splitsByOp ? kernel.opName : "",
                                                   kernel.launch.grid, kernel.launch.block}) {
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
  sortBy(kernels, [](const KernelTotal& kernel) { return -kernel.total; });
  return kernels;
}

}  // namespace tracelane
