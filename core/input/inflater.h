#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

#include "core/input/byte_sink.h"

namespace tracelane {

// Guards against decompression bombs over all the layers of one file, as nesting multiplies ratios.
class ExpansionBudget {
 public:
  void countFileBytes(size_t sizeBytes) { fileBytes_ += sizeBytes; }
  void countInflatedBytes(size_t sizeBytes);

 private:
  uint64_t fileBytes_ = 0;
  uint64_t inflatedBytes_ = 0;
};

class Inflater {
 public:
  enum class Framing : uint8_t { kGzip, kRaw };
  enum class Status : uint8_t { kMore, kEnded, kDamaged };

  Inflater(Framing framing, ExpansionBudget& budget);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  Inflater(Inflater&&) = delete;
  Inflater& operator=(Inflater&&) = delete;
  ~Inflater();

  // Inflates a piece into `out` and removes what it used from `input`. Call it again while it gives
  // kMore and `isHungry` is false.
  Status step(std::string_view& input, ByteSink& out);
  [[nodiscard]] bool isHungry() const { return stream_.avail_in == 0 && stream_.avail_out > 0; }
  void restart();
  // Why it is damaged.
  [[nodiscard]] const char* reason() const { return stream_.msg != nullptr ? stream_.msg : ""; }

 private:
  z_stream stream_{};
  ExpansionBudget* budget_;
};

}  // namespace tracelane
