#include "core/store/id_translation.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tracelane {
namespace {

// Columns are read and written eight bytes at a time.
constexpr size_t kOverrunBytes = 8;

bool holdsStringId(ArgKind kind) {
  return kind == ArgKind::kText || kind == ArgKind::kJson || kind == ArgKind::kBytes;
}

}  // namespace

IdTranslation::IdTranslation(StringPool& strings, EventTypes& types)
    : strings_(&strings), types_(&types), firstType_(types.size()) {}

void IdTranslation::addString(std::string_view text) {
  const StringId id = strings_->intern(text);
  keepsStringIds_ &= id == stringIds_.size();
  stringIds_.push_back(id);
}

void IdTranslation::addTextTable(EventTypes::TextTable table) {
  for (auto& [key, text] : table) text = string(text);
  textTables_.push_back(textTables_.empty() ? 0 : types_->addTextTable(std::move(table)));
}

RawArg IdTranslation::arg(RawArg foreign) const {
  foreign.tag.key = string(foreign.tag.key);
  if (holdsStringId(foreign.tag.kind)) foreign.bits = string(foreign.bits);
  return foreign;
}

// Wide enough for every string that the field could name.
IdTranslation::TextRange IdTranslation::rangeOf(const ArgField& foreign) {
  TextRange& range = itemFor(pairKey(foreign.lowMask, foreign.highBits), rangeIndex_, ranges_);
  if (range.lowMask != 0) return range;
  const StringId first = string(foreign.highBits);
  uint64_t differing = 1;
  for (uint64_t id = foreign.highBits;
       id < stringIds_.size() && id <= (foreign.highBits | foreign.lowMask); ++id) {
    differing |= string(id) ^ first;
  }
  const uint64_t lowMask = kLowBytesMask[bytesNeeded(differing)];
  return range = {first & ~lowMask, lowMask};
}

void IdTranslation::addType(EventType type) {
  bool hasText = false;
  EventType own = type;
  own.name = string(type.name);
  own.category = string(type.category);
  own.textTable = textTables_[type.textTable];
  for (ArgField& field : own.fields) {
    const RawArg translated = arg({field.tag, field.highBits});
    field.tag = translated.tag;
    if (field.isConstant()) {
      field.highBits = translated.bits;
    } else if (holdsStringId(field.tag.kind) && !keepsStringIds_) {
      const TextRange range = rangeOf(field);
      field.highBits = range.highBits;
      field.lowMask = range.lowMask;
      hasText = true;
    }
  }
  hasTextInPayload_.push_back(hasText ? 1 : 0);
  foreignTypes_.add(std::move(type));
  const TypeId id = types_->add(std::move(own));
  mostPayloadBytes_ = std::max(mostPayloadBytes_, types_->payloadBytes(id));
}

void IdTranslation::translatePayload(TypeId foreign, const uint8_t* payload, uint8_t* out) const {
  const ArgField* own = (*types_)[type(foreign)].fields.data();
  for (const ArgField& field : foreignTypes_[foreign].fields) {
    const uint64_t bits = field.bits(payload);
    store(out + (own++)->payloadOffset, holdsStringId(field.tag.kind) ? string(bits) : bits);
  }
}

uint8_t* IdTranslation::translateBlock(const Block& block, const uint8_t* bytes,
                                       uint8_t* out) const {
  constexpr size_t kTypeWidthAt = 2;
  const size_t size = block.size();
  TypeId typeBits = 0;
  size_t payloadBytes = 0;
  uint8_t hasText = 0;
  for (size_t i = 0; i < size; ++i) {
    const TypeId foreign = block.type(i);
    typeBits |= type(foreign);
    payloadBytes += foreignTypes_.payloadBytes(foreign);
    hasText |= hasTextInPayload_[foreign];
  }

  const auto timingBytes =
      static_cast<size_t>(block.payloads() - bytes) - size * bytes[kTypeWidthAt];
  const uint8_t typeWidth = bytesNeeded(typeBits);
  std::memcpy(out, bytes, timingBytes);
  out[kTypeWidthAt] = typeWidth;
  out += timingBytes;
  for (size_t i = 0; i < size; ++i) store(std::exchange(out, out + typeWidth), type(block.type(i)));

  const uint8_t* payload = block.payloads();
  if (hasText == 0) return std::copy_n(payload, payloadBytes, out);
  for (size_t i = 0; i < size; ++i) {
    const TypeId foreign = block.type(i);
    const uint32_t sizeBytes = foreignTypes_.payloadBytes(foreign);
    if (hasTextInPayload_[foreign] != 0) {
      translatePayload(foreign, payload, out);
    } else {
      for (uint32_t at = 0; at < sizeBytes; at += 8) store(out + at, load<uint64_t>(payload + at));
    }
    payload += sizeBytes;
    out += types_->payloadBytes(type(foreign));
  }
  return out;
}

std::vector<uint8_t> IdTranslation::translateBlocks(const uint8_t* bytes) {
  size_t usedBytes = 0;
  for (Summary& leaf : leaves_) {
    // The two times, the type and the payload.
    const size_t mostBytes =
        usedBytes + Block::kHeaderBytes + kOverrunBytes +
        kMaxBlockEvents * (2 * sizeof(Picos) + sizeof(TypeId) + mostPayloadBytes_);
    if (scratch_.size() < mostBytes) scratch_.resize(mostBytes);
    Summary foreign = leaf;
    foreign.block = bytes + leaf.firstChild;
    leaf.firstChild = static_cast<uint32_t>(usedBytes);
    leaf.longestType = type(leaf.longestType);
    usedBytes = static_cast<size_t>(
        translateBlock(Block(foreign), foreign.block, &scratch_[usedBytes]) - scratch_.data());
  }
  return {scratch_.data(), scratch_.data() + usedBytes + kOverrunBytes};
}

void IdTranslation::addBlocks(std::string_view packed, RowBuilder& row) {
  leaves_.resize(static_cast<uint8_t>(packed[0]));
  const size_t leafBytes = leaves_.size() * sizeof(Summary);
  std::memcpy(leaves_.data(), &packed[1], leafBytes);
  const auto* bytes = reinterpret_cast<const uint8_t*>(&packed[1 + leafBytes]);
  const bool keepsIds = keepsStringIds_ && firstType_ == 0;
  std::vector<uint8_t> segment = keepsIds
                                     ? std::vector(bytes, bytes + (packed.size() - 1 - leafBytes))
                                     : translateBlocks(bytes);
  row.addSegment(std::move(segment), leaves_);
}

// A count, that many leaves, and their blocks.
void packBlocks(const EventTypes& types, const Row& row, size_t& position, std::string& out) {
  constexpr size_t kMostLeaves = 64;
  const size_t leafCount = row.leaves().size() - 1;
  const size_t count = std::min(kMostLeaves, leafCount - position);
  const size_t firstBlockAt = 1 + count * sizeof(Summary);
  out.resize(firstBlockAt);
  out[0] = static_cast<char>(count);
  for (size_t index = 0; index < count; ++index) {
    Summary leaf = row.leaves()[position + index];
    const Block block(leaf);
    const uint8_t* const first = std::exchange(leaf.block, nullptr);
    const uint8_t* end = block.payloads();
    for (size_t i = 0; i < block.size(); ++i) end += types.payloadBytes(block.type(i));
    leaf.firstChild = static_cast<uint32_t>(out.size() - firstBlockAt);
    store(&out[1 + index * sizeof leaf], leaf);
    out.append(reinterpret_cast<const char*>(first), static_cast<size_t>(end - first));
  }
  out.append(kOverrunBytes, '\0');
  position = (position + count) % leafCount;
}

}  // namespace tracelane
