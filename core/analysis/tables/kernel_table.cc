#include "core/analysis/tables/catalog.h"
#include "core/base/ordering.h"
#include "core/base/text.h"
#include "core/dialects/kernel_launch.h"
#include "core/model/owners/owners.h"

namespace tracelane {
namespace {

// Where a kernel's record is. There may be many millions of them.
struct Kernel {
  const PagedArray<DeviceWork>* all;
  uint32_t place;

  [[nodiscard]] DeviceWork work() const { return (*all)[place]; }
};

// The longest first.
std::vector<Kernel> findKernels(HostSet& hostSet, const TableRequest& request) {
  const Owners& owners = hostSet.owners();
  std::vector<Kernel> kernels;
  std::vector<Picos> times;
  for (const HostId host : hostSet.hosts()) {
    const std::vector<Step>& steps = hostSet.model().markedSteps(host).steps;
    for (Kernel kernel{&owners.work(host), 0}; kernel.place < kernel.all->size(); ++kernel.place) {
      const DeviceWork work = kernel.work();
      if (!work.isKernel || !request.wants(work.step == kNoStep ? nullptr : &steps[work.step]))
        continue;
      kernels.push_back(kernel);
      times.push_back(-work.time);
    }
  }
  permute(kernels, ascendingIndexes(times));
  return kernels;
}

const Track& trackOf(const Trace& trace, Kernel kernel) {
  return trace.tracks()[trace.locate(kernel.work().id).track];
}

std::string_view deviceOf(RunModel& model, Kernel kernel) {
  const Track& track = trackOf(model.trace(), kernel);
  return model.roles().host(track.host).devices[model.roles()[track].device].name;
}

std::string_view stepOf(RunModel& model, Kernel kernel) {
  if (kernel.work().step == kNoStep) return {};
  return model.markedSteps(trackOf(model.trace(), kernel).host).steps[kernel.work().step].name;
}

KernelLaunch launchOf(const Trace& trace, Kernel kernel) {
  return readKernelLaunch(trace, trace.event(kernel.work().id), {});
}

}  // namespace

Table kernelsTable(const TableRequest& request) {
  const Trace* trace = &request.hostSet.trace();
  RunModel* model = &request.hostSet.model();
  const Owners* owners = request.columnsOnly ? nullptr : &request.hostSet.owners();
  TableBuilder<Kernel> table(
      request.rows([&](HostSet& hostSet) { return findKernels(hostSet, request); }));
  table.event([](Kernel row) { return row.work().id; }, "id", "Id");
  table.text("name", "Kernel",
             [trace](Kernel row) { return fullName(*trace, trace->event(row.work().id)); });
  table.text("family", "Family", [](Kernel row) { return familyName(row.work().family); });
  table.time("duration_ms", "Duration", [](Kernel row) { return row.work().time; });
  table.text("op", "Op", [owners](Kernel row) { return owners->of(row.work().id).op; });
  table
      .text("shapes", "Shapes",
            [owners](Kernel row) { return onOneLine(owners->shapesOf(row.work().id)); })
      .detail();
  table.text("module", "Module", [owners](Kernel row) { return owners->of(row.work().id).module; });
  table.text("source", "Source", [owners](Kernel row) { return owners->of(row.work().id).source; });
  table
      .flag("backward", "Backward",
            [owners](Kernel row) { return owners->of(row.work().id).backward; })
      .detail();
  table
      .text("host", "Host",
            [trace](Kernel row) { return trace->hosts[trackOf(*trace, row).host].name; })
      .detail();
  table.text("device", "Device", [model](Kernel row) { return deviceOf(*model, row); }).detail();
  table.text("track", "Stream", [trace](Kernel row) { return trackOf(*trace, row).name; }).detail();
  table.text("step", "Step", [model](Kernel row) { return stepOf(*model, row); }).detail();
  table.time("start_ms", "Start", [trace](Kernel row) { return trace->event(row.work().id).start; })
      .detail();
  table.event([](Kernel row) { return row.work().launch; }, "launch", "Launch");
  table.text("grid", "Grid", [trace](Kernel row) { return launchOf(*trace, row).grid; }).detail();
  table.text("block", "Block", [trace](Kernel row) { return launchOf(*trace, row).block; })
      .detail();
  table
      .count("grid_size", "Blocks",
             [trace](Kernel row) { return volumeOf(launchOf(*trace, row).grid); })
      .detail();
  table
      .count("block_size", "Threads per block",
             [trace](Kernel row) { return volumeOf(launchOf(*trace, row).block); })
      .detail();
  table
      .flag("tensor_cores", "Uses tensor cores",
            [](Kernel row) { return row.work().usesTensorCores; })
      .detail();
  table.flag("replayed", "From a graph", [](Kernel row) { return row.work().isReplayed; }).detail();
  return table.finish();
}

}  // namespace tracelane
