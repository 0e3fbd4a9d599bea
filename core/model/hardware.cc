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
      trace.property(trace.hosts[device.host].properties, "deviceProperties").text());
  if (!list || list->items.empty()) return {};
  for (const JsonValue& entry : list->items) {
    if (entry["id"].text == device.key) return entry["name"].text;
  }
  return list->items[0]["name"].text;
}

void describeDevice(Hardware& hardware, const Trace& trace, const Process& device) {
  const auto text = [&](std::string_view key) {
    return trace.property(device.properties, key).text();
  };
  const auto number = [&](std::string_view key) {
    const double value = trace.property(device.properties, key).number().value_or(kUnknown);
    return value > 0 ? value : kUnknown;
  };
  const auto prefer = [](double& figure, double better) {
    if (!std::isnan(better)) figure = better;
  };
  hardware.kind = device.kind;
  if (device.kind == ProcessKind::kTpu) {
    hardware.deviceType = text("device_type_string").empty() ? "TPU" : text("device_type_string");
  } else {
    const bool amd = text("device_vendor") == "AMD";
    hardware.deviceType = amd ? "AMD GPU" : "GPU";
    const double minor =
        trace.property(device.properties, "compute_cap_minor").number().value_or(0);
    for (const Architecture& architecture : kArchitectures) {
      if (architecture.amd == amd &&
          architecture.capability == 10 * number("compute_cap_major") + minor) {
        hardware.peakFlopsPerSecond =
            architecture.flopsPerCorePerCycle * number("core_count") * number("clock_rate") * 1e3;
      }
    }
    useModel(hardware, text("gpu_device_name"));
    useModel(hardware, recordedGpuName(trace, device));
    prefer(hardware.peakBytesPerSecond, number("memory_bandwidth"));
  }
  prefer(hardware.peakFlopsPerSecond, number("peak_teraflops_per_second") * 1e12);
  prefer(hardware.peakBytesPerSecond, number("peak_hbm_bw_gigabytes_per_second") * 1e9);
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
    if (!isDevice || chosen[process.host] == 0 || contains(process.name, "SparseCore")) continue;
    // PyTorch names GPUs that the machine does not have.
    if (active[id] == 0 && trace.hosts[process.host].format == TraceFormat::kJson) continue;
    if (hardware.deviceCount++ == 0) describeDevice(hardware, trace, process);
  }
  return hardware;
}

}  // namespace tracelane
