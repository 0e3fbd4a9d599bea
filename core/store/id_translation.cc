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
  anyHasText_ |= hasText;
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

void IdTranslation::shiftTypes(uint8_t* block) const {
  store(block + Block::kLeastTypeAt, type(load<TypeId>(block + Block::kLeastTypeAt)));
}

bool IdTranslation::holdsText(const uint8_t* page) const {
  if (!anyHasText_) return false;
  for (const uint8_t* at = page; !load<Summary>(at).isSentinel(); at += sizeof(Summary)) {
    const Block block(0, at + load<Summary>(at).below);
    uint8_t hasText = 0;
    for (size_t i = 0; i < block.size(); ++i) hasText |= hasTextInPayload_[block.type(i)];
    if (hasText != 0) return true;
  }
  return false;
}

uint8_t* IdTranslation::translateBlock(const Block& block, const uint8_t* bytes,
                                       uint8_t* out) const {
  const size_t size = block.size();
  const uint8_t* payload = block.payloads();
  shiftTypes(static_cast<uint8_t*>(std::memcpy(out, bytes, static_cast<size_t>(payload - bytes))));
  out += payload - bytes;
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

void IdTranslation::addSegment(std::string_view page, RowBuilder& row) {
  const auto* const bytes = reinterpret_cast<const uint8_t*>(page.data());
  if (!holdsText(bytes)) {
    Page own = Page::blank(page.size());
    auto* leaf = static_cast<Summary*>(std::memcpy(own.edit(), bytes, page.size()));
    for (; !leaf->isSentinel(); ++leaf) {
      leaf->longestType = type(leaf->longestType);
      shiftTypes(reinterpret_cast<uint8_t*>(leaf) + leaf->below);
    }
    return row.addSegment(std::move(own));
  }
  leaves_.clear();
  size_t usedBytes = 0;
  for (const uint8_t* at = bytes; !load<Summary>(at).isSentinel(); at += sizeof(Summary)) {
    // The two times, the type and the payload.
    const size_t mostBytes =
        usedBytes + Block::kHeaderBytes + kOverrunBytes +
        kMaxBlockEvents * (2 * sizeof(Picos) + sizeof(TypeId) + mostPayloadBytes_);
    if (scratch_.size() < mostBytes) scratch_.resize(mostBytes);
    Summary& leaf = leaves_.emplace_back(load<Summary>(at));
    const uint8_t* const block = at + std::exchange(leaf.below, usedBytes);
    leaf.longestType = type(leaf.longestType);
    usedBytes = static_cast<size_t>(
        translateBlock(Block(leaf.firstStart, block), block, &scratch_[usedBytes]) -
        scratch_.data());
  }
  row.addSegment(leaves_, {scratch_.data(), usedBytes + kOverrunBytes});
}

const Page* segmentPage(const Row& row, size_t index) {
  return index < row.segments().size() ? &row.segments()[index].page : nullptr;
}

}  // namespace tracelane
