#include "core/import/gpu_words.h"

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "core/base/text.h"
#include "core/base/wording.h"

namespace tracelane {

ArgList& ArgList::dimensions(StringId key, std::array<int64_t, 3> sizes) {
  uint64_t hash = 0;
  for (const int64_t size : sizes) hash = mixHash(hash + 1, static_cast<uint64_t>(size));
  if (dimensionTexts_.slot(hash) == nullptr) {
    dimensionTexts_.add(
        hash, strings_->intern(sentence(
                  "[{}, {}, {}]",
                  {std::to_string(sizes[0]), std::to_string(sizes[1]), std::to_string(sizes[2])})));
  }
  return add({key, ArgKind::kJson}, dimensionTexts_.find(hash));
}

EventHead GpuWords::headOfRange(const RangeName& range, StringId name, ArgList& args) const {
  if (range.sequence)
    args.integer(sequence, *range.sequence).integer(forwardThread, range.isBackward ? 1 : 0);
  if (!range.shapes.empty() && strictJsonLength(range.shapes) == range.shapes.size() &&
      isValidUtf8(range.shapes)) {
    args.add({shapes, ArgKind::kJson}, strings.intern(range.shapes));
  }
  if (range.step) args.integer(step, *range.step);
  if (!range.scope.empty()) args.text(scope, strings.intern(toValidUtf8(range.scope)));
  return {name, range.isOp ? op : annotation};
}

RawArg deviceList(const std::vector<DeviceEntry>& devices, StringPool& strings) {
  JsonWriter out;
  const auto known = [&](std::string_view key, int64_t value) {
    if (value > 0) out.field(key, value);
  };
  out.beginArray();
  for (const DeviceEntry& device : devices) {
    out.beginObject().field("id", device.id).field("name", device.name);
    if (device.major > 0)
      out.field("computeMajor", device.major).field("computeMinor", device.minor);
    known("totalGlobalMem", device.memoryBytes);
    known("numSms", device.multiprocessors);
    known("warpSize", device.warpThreads);
    known("maxThreadsPerMultiprocessor", device.threadsPerMultiprocessor);
    known("regsPerMultiprocessor", device.registersPerMultiprocessor);
    known("sharedMemPerMultiprocessor", device.sharedBytesPerMultiprocessor);
    out.endObject();
  }
  return {{strings.intern("deviceProperties"), ArgKind::kJson},
          strings.intern(out.endArray().take())};
}

}  // namespace tracelane
