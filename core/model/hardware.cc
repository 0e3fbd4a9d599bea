#include "core/model/hardware.h"

#include <array>

#include "core/base/json_value.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

struct GpuModel {
  const char* nameContains;
  float gigabytesPerSecond;
  // In the order of Precision. 0 where it has no such rate.
  std::array<float, kPrecisionCount> teraflops;
};

// The makers' nominal figures. PyTorch records a GPU's name, but no clock rate or bandwidth.
constexpr auto kGpuModels = std::to_array<GpuModel>({
    {"GB200", 8000, {5000, 2500, 1250, 80, 40}},
    {"B200", 8000, {4500, 2250, 1125, 75, 37}},
    {"GH200", 4000, {1979, 989, 494.5, 67, 67}},
    {"H200", 4800, {1979, 989, 494.5, 67, 67}},
    {"H100 PCIe", 2000, {1513, 756, 378, 51, 51}},
    {"H100 NVL", 3900, {1671, 835, 417.5, 60, 60}},
    {"H100", 3350, {1979, 989, 494.5, 67, 67}},
    {"A100-SXM4-80GB", 2039, {624, 312, 156, 19.5, 19.5}},
    {"A100 80GB", 1935, {624, 312, 156, 19.5, 19.5}},
    {"A100", 1555, {624, 312, 156, 19.5, 19.5}},
    {"V100-PCIE", 900, {0, 112, 14, 14, 7}},
    {"V100", 900, {0, 125, 15.7F, 15.7F, 7.8F}},
    {"L40S", 864, {733, 362, 181, 91.6F, 0}},
    {"Tesla T4", 320, {130, 65, 8.1F, 8.1F, 0}},
    {"RTX 4090", 1008, {330, 165, 82.5, 82.5, 0}},
    {"MI325X", 6000, {2615, 1307, 653.5, 163.4F, 163.4F}},
    {"MI300X", 5300, {2615, 1307, 653.5, 163.4F, 163.4F}},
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
    for (size_t i = 0; i < kPrecisionCount; ++i) {
      if (model.teraflops[i] > 0) hardware.peaks[i] = model.teraflops[i] * 1e12;
    }
    hardware.peakFlopsPerSecond = hardware.peakAt(Precision::k16);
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
    if (means(device.name, Meaning::kOtherAccelerator)) hardware.deviceType = device.name;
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
  hardware.peaks[static_cast<size_t>(Precision::k16)] = hardware.peakFlopsPerSecond;
}

}  // namespace

const char* Hardware::boundBy(double flops, double bytes, double peak) const {
  const double computeSeconds = flops / peak;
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
    if (!isDevice || chosen[process.host] == 0 || means(process.name, Meaning::kCoprocessor) ||
        means(process.name, Meaning::kCollectiveProcess))
      continue;
    // A writer may name devices that the machine does not have, but describes only the real ones.
    if (active[id] == 0 && process.properties.empty()) continue;
    if (hardware.deviceCount++ == 0) describeDevice(hardware, trace, process);
  }
  return hardware;
}

}  // namespace tracelane
