#include "core/model/hardware.h"

#include <array>

#include "core/base/json_value.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

struct GpuModel {
  const char* nameContains;
  float teraflops;
  float gigabytesPerSecond;
  // TensorFloat-32 runs at half the 16-bit rate. Older GPUs lack it.
  float float32Teraflops = teraflops / 2;
};

// The makers' nominal figures. PyTorch records a GPU's name, but no clock rate or bandwidth.
constexpr auto kGpuModels = std::to_array<GpuModel>({
    {"GB200", 2500, 8000},
    {"B200", 2250, 8000},
    {"GH200", 989, 4000},
    {"H200", 989, 4800},
    {"H100 PCIe", 756, 2000},
    {"H100 NVL", 835, 3900},
    {"H100", 989, 3350},
    {"A100-SXM4-80GB", 312, 2039},
    {"A100 80GB", 312, 1935},
    {"A100", 312, 1555},
    {"V100-PCIE", 112, 900, 14},
    {"V100", 125, 900, 15.7F},
    {"L40S", 362, 864},
    {"Tesla T4", 65, 320, 8.1F},
    {"RTX 4090", 165, 1008},
    {"MI325X", 1307, 6000},
    {"MI300X", 1307, 5300},
});

struct Architecture {
  bool amd;
  // Ten times the major version of the compute capability, plus the minor one.
  int capability;
  int flopsPerCorePerCycle;
};

constexpr auto kArchitectures = std::to_array<Architecture>({
    {false, 60, 256},
    {false, 61, 256},
    {false, 70, 1024},
    {false, 75, 1024},
    {false, 80, 2048},
    {false, 86, 1024},
    {false, 89, 1024},
    {false, 90, 4096},
    {false, 100, 8192},
    {true, 94, 2048},
});

void useModel(Hardware& hardware, std::string_view name) {
  if (name.empty()) return;
  hardware.deviceType = contains(name, "GPU") ? std::string(name) : std::string(name) + " GPU";
  for (const GpuModel& model : kGpuModels) {
    if (!contains(name, model.nameContains)) continue;
    hardware.peakFlopsPerSecond = model.teraflops * 1e12;
    hardware.peakFloat32FlopsPerSecond = model.float32Teraflops * 1e12;
    hardware.peakBytesPerSecond = model.gigabytesPerSecond * 1e9;
    return;
  }
}

// From the header of a PyTorch trace.
std::string recordedGpuName(const Trace& trace, const Process& device) {
  const std::optional<JsonValue> list = JsonValue::parse(
      propertyOf(trace, trace.hosts[device.host].properties, Field::kDeviceList).text());
  if (!list || list->items.empty()) return {};
  for (const JsonValue& entry : list->items) {
    if (entry["id"].text == device.key) return entry["name"].text;
  }
  return list->items[0]["name"].text;
}

void describeDevice(Hardware& hardware, const Trace& trace, const Process& device) {
  const auto text = [&](Field field) { return propertyOf(trace, device.properties, field).text(); };
  const auto number = [&](Field field) {
    const double value = propertyOf(trace, device.properties, field).number().value_or(kUnknown);
    return value > 0 ? value : kUnknown;
  };
  const auto prefer = [](double& figure, double better) {
    if (!std::isnan(better)) figure = better;
  };
  hardware.kind = device.kind;
  if (device.kind == ProcessKind::kTpu) {
    hardware.deviceType = text(Field::kTpuName).empty() ? "TPU" : text(Field::kTpuName);
  } else {
    const bool amd = text(Field::kDeviceVendor) == "AMD";
    hardware.deviceType = amd ? "AMD GPU" : "GPU";
    const double minor =
        propertyOf(trace, device.properties, Field::kCapabilityMinor).number().value_or(0);
    for (const Architecture& architecture : kArchitectures) {
      if (architecture.amd == amd &&
          architecture.capability == 10 * number(Field::kCapabilityMajor) + minor) {
        hardware.peakFlopsPerSecond = architecture.flopsPerCorePerCycle *
                                      number(Field::kCoreCount) * number(Field::kClockKilohertz) *
                                      1e3;
      }
    }
    useModel(hardware, text(Field::kDeviceName));
    useModel(hardware, recordedGpuName(trace, device));
    prefer(hardware.peakBytesPerSecond, number(Field::kBytesPerSecond));
  }
  prefer(hardware.peakFlopsPerSecond, number(Field::kPeakTeraflops) * 1e12);
  prefer(hardware.peakBytesPerSecond, number(Field::kPeakGigabytesPerSecond) * 1e9);
}

}  // namespace

const char* Hardware::boundBy(double flops, double bytes) const {
  const double computeSeconds = flops / peakFlopsPerSecond;
  const double memorySeconds = bytes / peakBytesPerSecond;
  if (!(computeSeconds + memorySeconds > 0)) return "Unknown";
  return computeSeconds > memorySeconds ? "Compute" : "HBM";
}

Hardware describeHardware(const Trace& trace, const Roles& roles, std::span<const HostId> hosts) {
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
    if (!isDevice || chosen[process.host] == 0 || means(process.name, Meaning::kCoprocessor))
      continue;
    // A writer may name devices that the machine does not have, but describes only the real ones.
    if (active[id] == 0 && process.properties.empty()) continue;
    if (hardware.deviceCount++ == 0) describeDevice(hardware, trace, process);
  }
  return hardware;
}

}  // namespace tracelane
