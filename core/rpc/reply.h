#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "core/base/json_writer.h"

namespace tracelane::rpc {

// Numbers that reach JavaScript as a typed array, and never pass through text.
struct Buffer {
  using Items = std::variant<std::span<const uint8_t>, std::span<const uint32_t>,
                             std::span<const float>, std::span<const double>>;

  // Where it goes in the reply's value, such as "slices.rows.track". Missing objects are made.
  const char* path;
  Items items;
};

class Reply : public JsonWriter {
 public:
  // The items are not copied, so they must last until the next call: keep them in the Session.
  void attach(const char* path, Buffer::Items items) { buffers.push_back({path, items}); }

  std::vector<Buffer> buffers;
};

}  // namespace tracelane::rpc
