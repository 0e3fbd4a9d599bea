#include "core/model/hardware.h"

#include <array>

#include "core/base/text.h"
#include "core/dialects/device_description.h"
#include "core/model/device_models.h"

namespace tracelane {
namespace {

// For a GPU that is in no table: the FLOPs of one multiprocessor in a cycle.
struct Architecture {
  int capability;
  int flopsAt16Bits;
  int flopsAt32Bits;
};

constexpr auto kNvidiaArchitectures = std::to_array<Architecture>({
    {60, 256, 128},
    {61, 256, 256},
    {70, 1024, 128},
    {75, 1024, 128},
    {80, 2048, 128},
    {86, 1024, 256},
    {89, 1024, 256},
    {90, 4096, 256},
    {100, 8192, 256},
});
constexpr int kFirstWithTensorFloat32 = 80;

void setPeak(Hardware& hardware, Precision precision, double flopsPerSecond) {
  hardware.peaks[static_cast<size_t>(precision)] = flopsPerSecond;
}

void useArchitecture(Hardware& hardware, const GpuDescription& gpu) {
  const double cycles = gpu.multiprocessors * gpu.clockHertz;
  for (const Architecture& architecture : kNvidiaArchitectures) {
    if (gpu.isAmd || architecture.capability != gpu.capability || std::isnan(cycles)) continue;
    setPeak(hardware, Precision::k16, architecture.flopsAt16Bits * cycles);
    setPeak(hardware, Precision::k32, architecture.flopsAt32Bits * cycles);
    if (gpu.capability >= kFirstWithTensorFloat32)
      setPeak(hardware, Precision::kTensorFloat32, architecture.flopsAt16Bits * cycles / 2);
    hardware.source = "Its architecture, multiprocessors and clock rate";
  }
}

void useModel(Hardware& hardware, const DeviceModel& model, double computeShare = 1,
              double memoryShare = 1) {
  for (size_t i = 0; i < kPrecisionCount; ++i) {
    const double peak = computeShare * model.teraflops[i] * 1e12;
    hardware.peaks[i] = peak > 0 ? peak : kUnknown;
  }
  hardware.peakBytesPerSecond =
      memoryShare > 0 ? memoryShare * model.gigabytesPerSecond * 1e9 : kUnknown;
  hardware.source = model.source;
  if (computeShare < 1) hardware.source += ", scaled to a part of the GPU";
  hardware.multiprocessors = std::round(computeShare * model.multiprocessors);
  hardware.isAmd = model.isAmd();
}

void useRecordedModel(Hardware& hardware, const DeviceModel& model, const GpuDescription& gpu) {
  // A cut-down variant keeps more of its multiprocessors, and a partition half at most.
  constexpr double kLargestPartition = 0.6;
  constexpr double kComputeSlices = 7;
  constexpr double kMemorySlices = 8;
  const double share = gpu.multiprocessors / model.multiprocessors;
  if (!std::isnan(gpu.sliceUnits)) {
    useModel(
        hardware, model, share > 0 ? share : gpu.sliceUnits / kComputeSlices,
        std::round(kMemorySlices * gpu.sliceGigabytes / model.memoryGigabytes) / kMemorySlices);
  } else if (share > 0 && share < kLargestPartition) {
    useModel(hardware, model, share, share);
  } else {
    useModel(hardware, model);
  }
}

void describeGpuIn(Hardware& hardware, const Trace& trace, const Process& device) {
  const GpuDescription gpu = describeGpu(trace, device);
  const bool isSlice = !std::isnan(gpu.sliceUnits);
  const DeviceModel* model =
      findDeviceModel(gpu.model, gpu.multiprocessors, isSlice ? kUnknown : gpu.memoryBytes);
  hardware.isAmd = gpu.isAmd;
  hardware.deviceType = gpu.isAmd ? "AMD GPU" : "GPU";
  if (means(device.name, Meaning::kOtherAccelerator)) hardware.deviceType = device.name;
  if (!gpu.name.empty())
    hardware.deviceType = contains(gpu.name, "GPU") ? gpu.name : gpu.name + " GPU";
  if (model == nullptr) {
    useArchitecture(hardware, gpu);
  } else {
    useRecordedModel(hardware, *model, gpu);
  }
  if (gpu.multiprocessors > 0) hardware.multiprocessors = gpu.multiprocessors;
  if (gpu.bytesPerSecond > 0 && (model == nullptr || !(gpu.isAmd || isSlice)))
    hardware.peakBytesPerSecond = gpu.bytesPerSecond;
}

void describeDevice(Hardware& hardware, const Trace& trace, const Process& device) {
  const auto read = [&](Field field) { return propertyOf(trace, device.properties, field); };
  hardware.kind = device.kind;
  if (device.kind == ProcessKind::kTpu) {
    const std::string_view name = read(Field::kTpuName).text();
    hardware.deviceType = name.empty() ? "TPU" : name;
  } else {
    describeGpuIn(hardware, trace, device);
  }
  if (const double teraflops = read(Field::kPeakTeraflops).number().value_or(0); teraflops > 0) {
    setPeak(hardware, Precision::k16, teraflops * 1e12);
    hardware.source = "The profile";
  }
  if (const double rate = read(Field::kPeakGigabytesPerSecond).number().value_or(0); rate > 0)
    hardware.peakBytesPerSecond = rate * 1e9;
}

void applyChoice(Hardware& hardware, const HardwareChoice& choice) {
  if (const DeviceModel* model = findDeviceModel(choice.device)) {
    useModel(hardware, *model);
    hardware.deviceType = std::string(model->name) + " GPU";
  }
  const auto prefer = [&](double& figure, double given) {
    if (std::isnan(given)) return;
    figure = given;
    hardware.source = "Given by the user";
  };
  for (size_t i = 0; i < kPrecisionCount; ++i) prefer(hardware.peaks[i], choice.peaks[i]);
  prefer(hardware.peakBytesPerSecond, choice.bytesPerSecond);
}

}  // namespace

Precision Hardware::precisionOf(Precision inputs, bool onTensorCores, double flopsPerSecond) const {
  // It multiplies every type in the same units, and has one peak.
  if (kind == ProcessKind::kTpu) return Precision::k16;
  if (inputs != Precision::k32 || kind != ProcessKind::kGpu) return inputs;
  // AMD's matrix cores take all 32 bits too. And a kernel of any name that beats the plain rate has
  // rounded.
  const bool rounds = (onTensorCores && !isAmd) || flopsPerSecond > peakAt(Precision::k32);
  const bool cannot = std::isnan(peakAt(Precision::kTensorFloat32)) && peakAt(Precision::k32) > 0;
  return rounds && !cannot ? Precision::kTensorFloat32 : inputs;
}

const char* Hardware::boundBy(double flops, double bytes, double peak) const {
  const double computeSeconds = flops / peak;
  const double memorySeconds = bytes / peakBytesPerSecond;
  if (!(computeSeconds + memorySeconds > 0)) return "Unknown";
  return computeSeconds > memorySeconds ? "Compute" : "HBM";
}

Hardware describeHardware(const Trace& trace, const Roles& roles, std::span<const HostId> hosts,
                          const HardwareChoice& choice) {
  std::vector<uint8_t> chosen(trace.hosts.size());
  std::vector<uint8_t> active(trace.processes.size());
  for (const HostId host : hosts) {
    chosen[host] = 1;
    for (const TrackId id : roles.host(host).tracks) active[trace.tracks()[id].process] = 1;
  }
  Hardware hardware;
  for (ProcessId id = 0; id < trace.processes.size(); ++id) {
    const Process& process = trace.processes[id];
    const bool isDevice = process.kind == ProcessKind::kGpu || process.kind == ProcessKind::kTpu;
    if (!isDevice || chosen[process.host] == 0 || means(process.name, Meaning::kCoprocessor) ||
        means(process.name, Meaning::kCollectiveProcess))
      continue;
    // A writer may name devices that the machine does not have, but describes only the real ones.
    if (active[id] == 0 && process.properties.empty()) continue;
    if (hardware.deviceCount++ == 0) describeDevice(hardware, trace, process);
  }
  applyChoice(hardware, choice);
  hardware.peakFlopsPerSecond = hardware.peakAt(hardware.precision);
  return hardware;
}

}  // namespace tracelane
