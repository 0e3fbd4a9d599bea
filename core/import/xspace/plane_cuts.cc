#include "core/import/xspace/plane_cuts.h"

#include <array>

#include "core/base/wire.h"
#include "proto/xplane.pb.h"

namespace tracelane {

std::vector<PartPlan> cutBetweenPlanes(RandomFile& file, std::span<const uint64_t> nearBytes) {
  // Each costs a read, and past so many the planes are too small to be worth it.
  constexpr int kMostFields = 2000;
  const uint64_t sizeBytes = file.sizeBytes();
  std::vector<PartPlan> parts;
  uint64_t at = 0;
  for (int count = 0; count < kMostFields && at < sizeBytes; ++count) {
    std::array<char, 24> head{};
    WireReader field({head.data(), file.read(at, head)});
    if (!field.next()) break;
    const uint64_t contentBytes = field->type == WireType::kBytes ? field->value : 0;
    if (contentBytes > sizeBytes - at - field->headerBytes) break;
    const uint64_t end = at + field->headerBytes + contentBytes;

    if (at > 0 && field->is(proto::XSpace::kPlanesFieldNumber, WireType::kBytes)) {
      const size_t cutsAhead = nearBytes.size();
      while (!nearBytes.empty() && nearBytes[0] <= at + contentBytes / 2)
        nearBytes = nearBytes.subspan(1);
      const bool follows = !parts.empty() && parts.back().endByte == at;
      if (nearBytes.size() < cutsAhead) {
        parts.push_back({at, end});
      } else if (follows) {
        parts.back().endByte = end;
      }
    }
    at = end;
  }
  return parts;
}

}  // namespace tracelane
