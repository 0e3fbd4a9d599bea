#include "core/import/image/store_image.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/bytes.h"

namespace tracelane {
namespace {

constexpr size_t kFrameBytes = 256 << 10;
// Its size and its checksum.
constexpr size_t kFrameHeadBytes = 2 * sizeof(uint64_t);
constexpr uint32_t kOrderRun = 16 << 10;

enum class Item : uint8_t {
  kString,
  kTextTable,
  kType,
  kDescription,
  kBlocks,
  kRowEnd,
  kOrder,
  kTrackEnd,
  kEnd
};

void begin(Archive& archive, Item item) { archive(item); }

std::string_view textOf(Archive& archive) {
  std::string_view text;
  archive.view(text);
  return text;
}

// Four chains, so that their products overlap in time.
uint64_t checksumOf(std::string_view bytes, uint64_t seed) {
  std::array<uint64_t, 4> chains = {seed, 1, 2, 3};
  for (; bytes.size() >= sizeof chains; bytes.remove_prefix(sizeof chains)) {
    for (size_t i = 0; i < chains.size(); ++i)
      chains[i] = mixHash(chains[i], load<uint64_t>(&bytes[i * sizeof(uint64_t)]));
  }
  uint64_t sum = hashBytes(bytes);
  for (const uint64_t chain : chains) sum = mixHash(sum, chain);
  return sum;
}

void transferType(Archive& archive, EventType& type) {
  archive(static_cast<EventHead&>(type), type.textTable, type.fields, type.sharedFieldCount);
}

void transferTrack(Archive& archive, Track& track) {
  auto& [name, key, kind, process, sortIndex, derived, flowsOf, shift, rows, order, hasOverlaps,
         series, id, host, eventCount, firstIdOfRow] = track;
  archive(name, key, kind, process, sortIndex, derived, flowsOf, shift, hasOverlaps);
}

Track withoutEvents(const Track& track) {
  return {.name = track.name,
          .key = track.key,
          .kind = track.kind,
          .process = track.process,
          .sortIndex = track.sortIndex,
          .derived = track.derived,
          .flowsOf = track.flowsOf,
          .shift = track.shift,
          .hasOverlaps = track.hasOverlaps};
}

size_t orderWidthOf(const Track& track) { return bytesNeeded(track.rows.size() - 1); }

}  // namespace

ImageWriter::ImageWriter(const Trace& trace, std::vector<const Track*> tracks,
                         const Describe& describe, std::string_view key)
    : trace_(&trace),
      tracks_(std::move(tracks)),
      seed_(hashBytes(key)),
      stringCount_(trace.strings.size()),
      tableCount_(trace.types.textTables().size()),
      typeCount_(trace.types.size()) {
  Archive archive(description_);
  size_t trackCount = tracks_.size();
  begin(archive, Item::kDescription);
  archive(trackCount);
  for (const Track* track : tracks_) {
    Track facts = withoutEvents(*track);
    transferTrack(archive, facts);
  }
  describe(archive);
}

std::string ImageWriter::next() {
  if (hasEnded_) return {};
  std::string frame(kFrameHeadBytes, '\0');
  frame.reserve(kFrameBytes + kFrameBytes / 4);
  Archive archive(frame);
  while (frame.size() < kFrameBytes && !hasEnded_) hasEnded_ = !writeItem(archive);
  const std::string_view body = std::string_view(frame).substr(kFrameHeadBytes);
  seed_ = checksumOf(body, seed_);
  store(frame.data(), uint64_t{body.size()});
  store(frame.data() + sizeof(uint64_t), seed_);
  return frame;
}

bool ImageWriter::writeItem(Archive& archive) {
  if (string_ < stringCount_) {
    std::string_view text = trace_->strings[string_++];
    begin(archive, Item::kString);
    archive.view(text);
  } else if (table_ < tableCount_) {
    writeTextTable(archive);
  } else if (type_ < typeCount_) {
    EventType type = trace_->types[type_++];
    begin(archive, Item::kType);
    transferType(archive, type);
  } else if (!description_.empty()) {
    archive.bytes(description_.data(), description_.size());
    std::string().swap(description_);
  } else if (track_ == tracks_.size()) {
    begin(archive, Item::kEnd);
    return false;
  } else if (const Track& track = *tracks_[track_]; row_ < track.rows.size()) {
    writeBlocks(archive, track.rows[row_]);
  } else if (track.rows.size() > 1 && position_ < track.eventCount) {
    writeOrder(archive, track);
  } else {
    begin(archive, Item::kTrackEnd);
    ++track_;
    row_ = position_ = 0;
  }
  return true;
}

void ImageWriter::writeTextTable(Archive& archive) {
  const EventTypes::TextTable& table = trace_->types.textTables()[table_++];
  size_t count = table.size();
  begin(archive, Item::kTextTable);
  archive(count);
  for (std::pair<uint64_t, StringId> entry : table) archive(entry.first, entry.second);
}

void ImageWriter::writeBlocks(Archive& archive, const Row& row) {
  packBlocks(trace_->types, row, block_, scratch_);
  begin(archive, Item::kBlocks);
  archive(scratch_);
  if (block_ > 0) return;
  begin(archive, Item::kRowEnd);
  ++row_;
}

void ImageWriter::writeOrder(Archive& archive, const Track& track) {
  const size_t width = orderWidthOf(track);
  const uint32_t count = std::min(kOrderRun, track.eventCount - position_);
  scratch_.resize(count * width + sizeof(uint32_t));
  char* const out = scratch_.data();
  for (uint32_t i = 0; i < count; ++i) store(out + i * width, track.order[position_ + i]);
  position_ += count;
  begin(archive, Item::kOrder);
  archive(scratch_);
}

ImageReader::ImageReader(Trace& trace, std::string_view key)
    : ids_(trace.strings, trace.types), seed_(hashBytes(key)) {}

size_t ImageReader::consume(std::string_view bytes, bool /*atEnd*/) {
  std::string_view rest = bytes;
  while (rest.size() >= kFrameHeadBytes) {
    const auto sizeBytes = load<uint64_t>(rest.data());
    if (sizeBytes > INT32_MAX) throw damagedImage();
    if (sizeBytes > rest.size() - kFrameHeadBytes) break;
    const std::string_view body = rest.substr(kFrameHeadBytes, static_cast<size_t>(sizeBytes));
    seed_ = checksumOf(body, seed_);
    if (seed_ != load<uint64_t>(rest.data() + sizeof(uint64_t))) throw damagedImage();
    for (Archive archive(body, ids_); !archive.isAtEnd();) readItem(archive);
    rest.remove_prefix(kFrameHeadBytes + body.size());
  }
  return bytes.size() - rest.size();
}

void ImageReader::close(std::string_view rest) {
  if (!hasEnded_ || !rest.empty()) throw damagedImage();
  takeTracks(std::move(tracks_));
}

void ImageReader::readItem(Archive& archive) {
  Item item{};
  archive(item);
  switch (item) {
    case Item::kString:
      return ids_.addString(textOf(archive));
    case Item::kTextTable:
      return readTextTable(archive);
    case Item::kType: {
      EventType type;
      transferType(archive, type);
      return ids_.addType(std::move(type));
    }
    case Item::kDescription:
      return readDescription(archive);
    case Item::kBlocks:
      return ids_.addBlocks(textOf(archive), row_);
    case Item::kRowEnd:
      return endRow();
    case Item::kOrder:
      return readOrder(archive);
    case Item::kTrackEnd:
      return tracks_[track_++].order.shrink();
    case Item::kEnd:
      hasEnded_ = true;
  }
}

void ImageReader::readTextTable(Archive& archive) {
  EventTypes::TextTable table;
  size_t count = 0;
  for (archive(count); count > 0; --count) {
    uint64_t key = 0;
    archive(key);
    archive(table[key]);
  }
  ids_.addTextTable(std::move(table));
}

void ImageReader::readDescription(Archive& archive) {
  size_t trackCount = 0;
  archive(trackCount);
  tracks_.resize(trackCount);
  for (Track& track : tracks_) transferTrack(archive, track);
  describe(archive);
}

void ImageReader::endRow() {
  Track& track = tracks_[track_];
  track.firstIdOfRow.push_back(track.eventCount);
  track.eventCount += track.rows.emplace_back(std::exchange(row_, {}).finish()).size();
}

void ImageReader::readOrder(Archive& archive) {
  Track& track = tracks_[track_];
  const size_t width = orderWidthOf(track);
  const auto mask = static_cast<uint32_t>(kLowBytesMask[width]);
  const std::string_view rows = textOf(archive);
  for (size_t at = 0; at + sizeof(uint32_t) < rows.size(); at += width)
    track.order.push(load<uint32_t>(&rows[at]) & mask);
}

}  // namespace tracelane
