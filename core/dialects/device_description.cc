#include "core/dialects/device_description.h"

#include "core/base/json_value.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/dialects/fields.h"

namespace tracelane {
namespace {

void readPlane(const Trace& trace, const Process& device, GpuDescription& gpu) {
  const auto read = [&](Field field) { return propertyOf(trace, device.properties, field); };
  const auto positive = [](const ArgValue& value) {
    return value.number() > 0 ? *value.number() : kUnknown;
  };
  gpu.name = read(Field::kDeviceName).text();
  gpu.isAmd = read(Field::kDeviceVendor).text() == "AMD";
  gpu.capability = 10 * positive(read(Field::kCapabilityMajor)) +
                   read(Field::kCapabilityMinor).number().value_or(0);
  gpu.multiprocessors = positive(read(Field::kCoreCount));
  gpu.memoryBytes = positive(trace.property(device.properties, "memory_size"));
  gpu.clockHertz = 1e3 * positive(read(Field::kClockKilohertz));
  // On ROCm, XLA leaves out that the memory transfers twice a cycle.
  gpu.bytesPerSecond = (gpu.isAmd ? 2 : 1) * positive(read(Field::kBytesPerSecond));
}

// From the header of a PyTorch trace.
void readDeviceList(const Trace& trace, const Process& device, GpuDescription& gpu) {
  const std::optional<JsonValue> list = JsonValue::parse(
      propertyOf(trace, trace.hosts[device.host].properties, Field::kDeviceList).text());
  if (!list || list->items.empty()) return;
  const JsonValue* own = list->items.data();
  for (const JsonValue& entry : list->items) {
    if (entry["id"].text == device.key) own = &entry;
  }
  const auto number = [&](std::string_view key) { return (*own)[key].number().value_or(kUnknown); };
  constexpr double kAmdWarpThreads = 64;
  gpu.name = (*own)["name"].text;
  gpu.isAmd = number("warpSize") == kAmdWarpThreads || gpu.name.starts_with("AMD");
  gpu.capability = 10 * number("computeMajor") + number("computeMinor");
  gpu.multiprocessors = number("numSms");
  gpu.memoryBytes = number("totalGlobalMem");
}

// ROCm often records no name, or only "AMD Radeon Graphics".
std::string_view amdModelOf(const GpuDescription& gpu) {
  if (gpu.capability == 94 && gpu.multiprocessors == 304)
    return gpu.memoryBytes > 230e9 ? "MI325X" : "MI300X";
  if (gpu.capability == 94 && gpu.multiprocessors == 228) return "MI300A";
  if (gpu.capability == 90 && gpu.multiprocessors == 110) return "MI250X";
  return gpu.capability == 90 && gpu.multiprocessors == 104 ? "MI210" : "";
}

}  // namespace

GpuDescription describeGpu(const Trace& trace, const Process& device) {
  GpuDescription gpu;
  readPlane(trace, device, gpu);
  readDeviceList(trace, device, gpu);
  std::string_view slice = gpu.name;
  gpu.model = takePart(slice, " MIG ");
  if (!slice.empty()) {
    gpu.sliceUnits = parseDouble(lastPart(takePart(slice, "g."), ".")).value_or(0);
    gpu.sliceGigabytes = parseDouble(takePart(slice, "gb")).value_or(0);
  }
  if (gpu.isAmd && !contains(gpu.model, "MI") && !amdModelOf(gpu).empty())
    gpu.model = amdModelOf(gpu);
  return gpu;
}

}  // namespace tracelane
