#include "core/import/snapshot/pickle_reader.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/base/limits.h"
#include "core/store/scans.h"

namespace tracelane {
namespace {

using Kind = PickleValue::Kind;

enum Opcode : uint8_t {
  kMark = 0x28,
  kEmptyTuple = 0x29,
  kStop = 0x2e,
  kBytes = 0x42,
  kShortBytes = 0x43,
  kFloat = 0x47,
  kInt32 = 0x4a,
  kUint8 = 0x4b,
  kUint16 = 0x4d,
  kNone = 0x4e,
  kString = 0x54,
  kShortString = 0x55,
  kUnicode = 0x58,
  kEmptyList = 0x5d,
  kAppend = 0x61,
  kDict = 0x64,
  kAppends = 0x65,
  kGet = 0x68,
  kLongGet = 0x6a,
  kList = 0x6c,
  kPut = 0x71,
  kLongPut = 0x72,
  kSetItem = 0x73,
  kTuple = 0x74,
  kSetItems = 0x75,
  kEmptyDict = 0x7d,
  kProtocol = 0x80,
  kTuple1 = 0x85,
  kTuple2 = 0x86,
  kTuple3 = 0x87,
  kTrue = 0x88,
  kFalse = 0x89,
  kLong = 0x8a,
  kShortUnicode = 0x8c,
  kEmptySet = 0x8f,
  kAddItems = 0x90,
  kFrozenSet = 0x91,
  kMemoize = 0x94,
  kFrame = 0x95,
};

// Those that name a class or a callable, call one, or build an object.
constexpr std::string_view kRunsCode = "ciobRPQ\x81\x82\x83\x84\x92\x93";

struct Operand {
  uint8_t sizeBytes = 0;
  // It is the length of further bytes.
  bool isLength = false;
};

constexpr std::array<Operand, 256> kOperands = [] {
  std::array<Operand, 256> operands;
  for (const Opcode opcode : {kUint8, kGet, kPut, kProtocol}) operands[opcode] = {1};
  for (const Opcode opcode : {kInt32, kLongGet, kLongPut}) operands[opcode] = {4};
  for (const Opcode opcode : {kFloat, kFrame}) operands[opcode] = {8};
  for (const Opcode opcode : {kShortBytes, kShortString, kShortUnicode, kLong})
    operands[opcode] = {1, true};
  for (const Opcode opcode : {kBytes, kString, kUnicode}) operands[opcode] = {4, true};
  operands[kUint16] = {2};
  return operands;
}();

// The low 64 bits of a number in two's complement.
uint64_t longOf(std::string_view bytes) {
  const uint64_t mask = kLowBytesMask[std::min<size_t>(bytes.size(), 8)];
  const bool isNegative = !bytes.empty() && (bytes.back() & 0x80) != 0;
  return (load<uint64_t>(bytes.data()) & mask) | (isNegative ? ~mask : 0);
}

}  // namespace

size_t PickleReader::consume(std::string_view bytes, bool /*atEnd*/) {
  size_t used = 0;
  auto batch = [&] { return runBatch(bytes.substr(used)); };
  while (ending_ == Ending::kCutOff) {
    position_ = offset() + used;
    const size_t taken = callOutOfLine(batch);
    if (taken == 0) break;
    used += taken;
  }
  position_ = offset() + used;
  if (ending_ != Ending::kCutOff) stop();
  return used;
}

size_t PickleReader::runBatch(std::string_view bytes) {
  constexpr size_t kBatchBytes = 16 << 10;
  size_t at = 0;
  while (at < std::min(bytes.size(), kBatchBytes)) {
    const auto opcode = static_cast<uint8_t>(bytes[at]);
    const Operand layout = kOperands[opcode];
    const uint64_t operand =
        load<uint64_t>(bytes.data() + at + 1) & kLowBytesMask[layout.sizeBytes];
    const size_t dataAt = at + 1 + layout.sizeBytes;
    if (dataAt > bytes.size()) break;
    if ((opcode == kGet || opcode == kLongGet) && operand < memo_.size()) [[likely]] {
      stack_.push_back(memo_[static_cast<size_t>(operand)]);
      at = dataAt;
      continue;
    }
    const size_t dataBytes = layout.isLength ? static_cast<size_t>(operand) : 0;
    checkStringLength(dataBytes, position_ + at);
    if (dataBytes > bytes.size() - dataAt) break;
    if (!run(opcode, operand, bytes.substr(dataAt, dataBytes))) {
      if (kRunsCode.find(bytes[at]) != std::string_view::npos) {
        throw Error("unsafe-pickle",
                    "This pickle names a class or a callable, which no memory snapshot does. It "
                    "was refused, and nothing in it was run. Write the snapshot with "
                    "torch.cuda.memory._dump_snapshot().",
                    position_ + at);
      }
      ending_ = opcode == kStop && stack_.size() == 1 && marks_.empty() ? Ending::kWhole
                                                                        : Ending::kDamaged;
      break;
    }
    at = dataAt + dataBytes;
  }
  return at;
}

bool PickleReader::run(uint8_t opcode, uint64_t operand, std::string_view data) {
  const auto push = [&](PickleValue value) {
    stack_.push_back(value);
    return true;
  };
  switch (opcode) {
    case kProtocol:
    case kFrame:
      return true;
    case kNone:
      return push({});
    case kTrue:
    case kFalse:
      return push({Kind::kBool, opcode == kTrue ? 1U : 0U});
    case kUint8:
    case kUint16:
      return push(values_.makeInteger(operand));
    case kInt32:
      return push(
          values_.makeInteger(static_cast<uint64_t>(int64_t{static_cast<int32_t>(operand)})));
    case kLong:
      return push(values_.makeInteger(longOf(data)));
    case kFloat:
      return push(values_.makeFloat(std::bit_cast<double>(__builtin_bswap64(operand))));
    case kUnicode:
    case kShortUnicode:
    case kBytes:
    case kShortBytes:
    case kString:
    case kShortString:
      return push(values_.makeText(data));
    case kEmptyDict:
      return push(values_.makeContainer(Kind::kDict));
    case kEmptyList:
    case kEmptyTuple:
    case kEmptySet:
      return push(values_.makeContainer(Kind::kList));
    case kMark:
      if (marks_.size() == kMaxPickleDepth)
        throw limitExceeded("a pickle's depth", kMaxPickleDepth, "levels");
      marks_.push_back(stack_.size());
      return true;
    case kAppend:
      return fill(Kind::kList, 1);
    case kAppends:
    case kAddItems:
      return fill(Kind::kList, popMark());
    case kSetItem:
      return fill(Kind::kDict, 2);
    case kSetItems:
      return fill(Kind::kDict, popMark());
    case kTuple1:
    case kTuple2:
    case kTuple3:
      return collect(Kind::kList, opcode - kTuple1 + 1U);
    case kTuple:
    case kList:
    case kFrozenSet:
      return collect(Kind::kList, popMark());
    case kDict:
      return collect(Kind::kDict, popMark());
    case kMemoize:
      return memoize(memo_.size());
    case kPut:
    case kLongPut:
      return memoize(operand);
    default:
      return false;
  }
}

size_t PickleReader::popMark() {
  if (marks_.empty()) return SIZE_MAX;
  const size_t count = stack_.size() - marks_.back();
  marks_.pop_back();
  return count;
}

// Moves the top items into the container beneath them.
bool PickleReader::fill(Kind kind, size_t itemCount) {
  const size_t floor = marks_.empty() ? 0 : marks_.back();
  if (itemCount >= stack_.size() - floor || (kind == Kind::kDict && itemCount % 2 != 0))
    return false;
  const size_t first = stack_.size() - itemCount;
  if (stack_[first - 1].kind() != kind) return false;
  values_.append(stack_[first - 1], std::span(stack_).subspan(first));
  stack_.resize(first);
  return true;
}

// Replaces the top items with a container of them.
bool PickleReader::collect(Kind kind, size_t itemCount) {
  if (itemCount > stack_.size() - (marks_.empty() ? 0 : marks_.back())) return false;
  stack_.insert(stack_.end() - static_cast<ptrdiff_t>(itemCount), values_.makeContainer(kind));
  return fill(kind, itemCount);
}

// Writers number their memos in order, from 0 or 1.
bool PickleReader::memoize(uint64_t index) {
  if (stack_.empty() || index > memo_.size() + 1) return false;
  while (index >= memo_.size()) memo_.emplace_back();
  memo_[static_cast<size_t>(index)] = stack_.back();
  return true;
}

// Closes what is open, so that the root holds all that was read.
void PickleReader::unwind() {
  while (!marks_.empty()) {
    const size_t first = marks_.back();
    if (first > 0 && stack_[first - 1].kind() == Kind::kDict && (stack_.size() - first) % 2 != 0) {
      // A list of one item has no mark, so the item lies beside it. Else the last is a lone key.
      if (!fill(Kind::kList, 1)) stack_.pop_back();
    }
    if (!fill(first > 0 && stack_[first - 1].kind() == Kind::kDict ? Kind::kDict : Kind::kList,
              popMark())) {
      stack_.resize(first);
    }
  }
}

void PickleReader::close(std::string_view rest) {
  unwind();
  const PickleValue root = stack_.empty() ? PickleValue() : stack_[0];
  memo_ = {};
  onEnd(values_, root, ending_, position_ + (ending_ == Ending::kCutOff ? rest.size() : 0));
}

}  // namespace tracelane
