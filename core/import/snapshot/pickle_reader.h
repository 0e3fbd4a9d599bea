#pragma once

#include <deque>
#include <vector>

#include "core/import/snapshot/pickle_values.h"
#include "core/input/byte_sink.h"

namespace tracelane {

// Reads a pickle of protocol 2 to 5 as plain data. It has no means to make an object or to call
// anything, and refuses a pickle that asks for either.
class PickleReader : public BufferedSink {
 protected:
  enum class Ending : uint8_t { kWhole, kCutOff, kDamaged };

  // Where the file does not end well, `root` has what came before `sizeBytes`.
  virtual void onEnd(PickleValues& values, PickleValue root, Ending ending, uint64_t sizeBytes) = 0;

 private:
  size_t consume(std::string_view bytes, bool atEnd) final;
  void close(std::string_view rest) final;
  // Runs whole opcodes, and gives how many bytes they took.
  size_t runBatch(std::string_view bytes);
  // False where the opcode makes no sense here. `operand` is its fixed part, and `data` the rest.
  bool run(uint8_t opcode, uint64_t operand, std::string_view data);
  bool fill(PickleValue::Kind kind, size_t itemCount);
  bool collect(PickleValue::Kind kind, size_t itemCount);
  // Gives how many values lie above it, or more than there are where there is no mark.
  size_t popMark();
  bool memoize(uint64_t index);
  void unwind();

  PickleValues values_;
  std::vector<PickleValue> stack_;
  std::vector<size_t> marks_;
  std::deque<PickleValue> memo_;
  Ending ending_ = Ending::kCutOff;
  uint64_t position_ = 0;
};

}  // namespace tracelane
