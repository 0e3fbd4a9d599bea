#pragma once

#include <array>
#include <optional>
#include <string>
#include <unordered_map>

#include "core/import/snapshot/pickle_values.h"

namespace tracelane {

// The keys of a snapshot's dicts that are read. Each is optional.
enum class SnapshotKey : uint8_t {
  kSegments,
  kDeviceTraces,
  kHostSegments,
  kHostTraces,
  kAnnotations,
  kDevice,
  kAddress,
  kTotalSize,
  kStream,
  kIsExpandable,
  kBlocks,
  kSize,
  kRequestedSize,
  kState,
  kHistory,
  kRealSize,
  kFrames,
  kAction,
  kAddr,
  kTimeUs,
  kDeviceFree,
  kCategory,
  kFilename,
  kLine,
  kName,
  kStage,
  kCount,
};

// The values of one dict.
struct SnapshotRecord {
  PickleValue operator[](SnapshotKey key) const { return values[static_cast<size_t>(key)]; }

  std::array<PickleValue, static_cast<size_t>(SnapshotKey::kCount)> values;
};

// Reads a pickle's values as a snapshot's, within the limit on sharing.
class SnapshotView {
 public:
  SnapshotView(PickleValues& values, StringPool& strings, uint64_t fileBytes);

  // These give nothing for a value of another kind.
  SnapshotRecord record(PickleValue dict);
  PickleValues::Items list(PickleValue value);
  [[nodiscard]] std::string_view text(PickleValue value) const { return values_->text(value); }
  [[nodiscard]] std::optional<uint64_t> integer(PickleValue value) const {
    return values_->integer(value);
  }
  // Sizes beyond any memory are damage, and would overflow the sums.
  [[nodiscard]] int64_t bytes(PickleValue value) const {
    return static_cast<int64_t>(integer(value).value_or(0) % (uint64_t{1} << 44));
  }

  // These are in the trace's strings.
  StringId name(PickleValue text);
  StringId stack(PickleValue frames);

 private:
  void spend(size_t visits);

  PickleValues* values_;
  StringPool* strings_;
  uint64_t visitsLeft_;
  // By the index of a text.
  std::vector<SnapshotKey> keys_;
  std::unordered_map<const PickleValue*, StringId> stacks_;
  std::unordered_map<uint32_t, std::string> frames_;
};

}  // namespace tracelane
