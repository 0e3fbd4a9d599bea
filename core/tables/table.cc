#include "core/tables/table.h"

namespace tracelane {

std::string_view unitName(Unit unit) {
  switch (unit) {
    case Unit::kText:
      return "text";
    case Unit::kFlag:
      return "flag";
    case Unit::kId:
      return "id";
    case Unit::kEvent:
      return "event";
    case Unit::kCount:
      return "count";
    case Unit::kMs:
      return "ms";
    case Unit::kBytes:
      return "bytes";
    case Unit::kPercent:
      return "percent";
    case Unit::kFlops:
      return "flops";
    case Unit::kFlopsPerSecond:
      return "flops/s";
    case Unit::kBytesPerSecond:
      return "bytes/s";
    case Unit::kFlopsPerByte:
      return "flops/byte";
    case Unit::kTokensPerSecond:
      return "tokens/s";
    case Unit::kNumber:
      return "number";
  }
  return {};
}

}  // namespace tracelane
