#include "core/import/image/store_image.h"

#include <utility>

#include "core/base/bytes.h"

namespace tracelane {
namespace {

constexpr size_t kFrameBytes = 256 << 10;
// Its size and its checksum.
constexpr size_t kFrameHeadBytes = 2 * sizeof(uint64_t);

enum class Item : uint8_t {
  kString,
  kTextTable,
  kType,
  kDescription,
  // Of a shard.
  kSegment,
  kRowEnd,
  kOrder,
  // Of the cache's image: a whole track.
  kLayout,
  kEnd
};

void begin(Archive& archive, Item item) { archive(item); }

std::string_view textOf(Archive& archive) {
  std::string_view text;
  archive.view(text);
  return text;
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

// One list of fields serves both ways, but writing changes none.
Track& forWriting(const Track& track) {
  return const_cast<Track&>(track);  // NOLINT(*-const-cast)
}

}  // namespace

[[gnu::cold]] ImageWriter::ImageWriter(const Trace& trace, std::vector<const Track*> tracks,
                                       const Describe& describe, std::string_view key)
    : trace_(&trace),
      tracks_(std::move(tracks)),
      seed_(hashBytes(key)),
      stringCount_(trace.strings.size()),
      tableCount_(trace.types.textTables().size()),
      typeCount_(trace.types.size()) {
  if (!key.empty()) pages_.emplace();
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
  if (hasEnded_) return pages_ ? pages_->next(seed_) : "";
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
  } else if (pages_) {
    writeLayout(archive, *tracks_[track_++]);
  } else {
    writeShardPart(archive, *tracks_[track_]);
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

[[gnu::cold]] void ImageWriter::writeLayout(Archive& archive, const Track& track) {
  Track& parts = forWriting(track);
  archive.referToPage = [this](Archive& to, Page& page) { pages_->refer(to, page); };
  begin(archive, Item::kLayout);
  archive(parts.rows, parts.order, parts.series);
}

void ImageWriter::writeShardPart(Archive& archive, const Track& track) {
  if (row_ == track.rows.size()) {
    begin(archive, Item::kOrder);
    archive(forWriting(track).order);
    ++track_;
    row_ = 0;
  } else if (const Page* page = segmentPage(track.rows[row_], segment_)) {
    begin(archive, Item::kSegment);
    std::string_view bytes = textOf(*page);
    archive.view(bytes);
    ++segment_;
  } else {
    begin(archive, Item::kRowEnd);
    ++row_;
    segment_ = 0;
  }
}

ImageReader::ImageReader(Trace& trace, std::string_view key, ImageFile* file)
    : ids_(trace.strings, trace.types), seed_(hashBytes(key)) {
  if (file != nullptr) trace.pageSource = pages_ = std::make_shared<ImagePages>(*file);
}

size_t ImageReader::consume(std::string_view bytes, bool /*atEnd*/) {
  std::string_view rest = bytes;
  while (!hasEnded_ && rest.size() >= kFrameHeadBytes) {
    const auto sizeBytes = load<uint64_t>(rest.data());
    if (sizeBytes > INT32_MAX) throw damagedImage();
    if (sizeBytes > rest.size() - kFrameHeadBytes) break;
    const std::string_view body = rest.substr(kFrameHeadBytes, static_cast<size_t>(sizeBytes));
    seed_ = checksumOf(body, seed_);
    if (seed_ != load<uint64_t>(rest.data() + sizeof(uint64_t))) throw damagedImage();
    for (Archive archive(body, ids_); !archive.isAtEnd();) readItem(archive);
    rest.remove_prefix(kFrameHeadBytes + body.size());
    if (hasEnded_ && pages_) pages_->begin(offset() + bytes.size() - rest.size(), seed_);
  }
  if (hasEnded_ && pages_) {
    rest.remove_prefix(pages_->check(rest));
    if (!pages_->wantsChecking()) stop();
  }
  return bytes.size() - rest.size();
}

void ImageReader::close(std::string_view rest) {
  if (!hasEnded_ || (pages_ ? pages_->wantsChecking() : !rest.empty())) throw damagedImage();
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
    case Item::kSegment:
      return ids_.addSegment(textOf(archive), row_);
    case Item::kRowEnd:
      return tracks_[track_].rows.push_back(std::exchange(row_, {}).finish());
    case Item::kOrder:
      archive(tracks_[track_].order);
      return endTrack();
    case Item::kLayout:
      return readLayout(archive);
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

[[gnu::cold]] void ImageReader::readDescription(Archive& archive) {
  size_t trackCount = 0;
  archive(trackCount);
  tracks_.resize(trackCount);
  for (Track& track : tracks_) transferTrack(archive, track);
  describe(archive);
}

[[gnu::cold]] void ImageReader::readLayout(Archive& archive) {
  if (!pages_ || !ids_.keepsIds()) throw damagedImage();
  Track& track = tracks_[track_];
  archive.referToPage = [this](Archive& from, Page& page) { pages_->refer(from, page); };
  archive(track.rows, track.order, track.series);
  endTrack();
}

void ImageReader::endTrack() {
  Track& track = tracks_[track_++];
  for (const Row& row : track.rows) {
    track.firstIdOfRow.push_back(track.eventCount);
    track.eventCount += row.size();
  }
}

}  // namespace tracelane
