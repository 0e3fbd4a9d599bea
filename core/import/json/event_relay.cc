#include "core/import/json/event_relay.h"

#include <cstring>
#include <utility>

#include "core/import/image/archive.h"
#include "core/import/json/event_router.h"

namespace tracelane {
namespace {

// An item is its kind, its size in four bytes, and its content.
enum Relayed : uint8_t { kEvent, kString, kNotes, kEnd };
constexpr size_t kItemHeadBytes = 1 + sizeof(uint32_t);
// The event's offset and the event. Its arguments follow.
constexpr size_t kEventBytes = sizeof(uint64_t) + sizeof(JsonEvent);

char* startItem(PlainVector<char>& items, uint8_t kind, size_t sizeBytes) {
  char* const at = items.room(kItemHeadBytes + sizeBytes);
  *at = static_cast<char>(kind);
  store(at + 1, static_cast<uint32_t>(sizeBytes));
  items.advance(kItemHeadBytes + sizeBytes);
  return at + kItemHeadBytes;
}

class RelayedImporter final : public BufferedSink {
 public:
  explicit RelayedImporter(HostDraft& draft)
      : draft_(&draft), ids_(draft.strings(), draft.types()), router_(draft) {}

 private:
  size_t consume(std::string_view bytes, bool /*atEnd*/) override {
    size_t used = 0;
    while (bytes.size() - used >= kItemHeadBytes) {
      const auto sizeBytes = load<uint32_t>(&bytes[used + 1]);
      if (sizeBytes > bytes.size() - used - kItemHeadBytes) break;
      const std::string_view item(bytes.data() + used + kItemHeadBytes, sizeBytes);
      if (bytes[used] == kEvent) {
        readEvent(item);
      } else {
        readOther(static_cast<uint8_t>(bytes[used]), item);
      }
      used += kItemHeadBytes + sizeBytes;
    }
    return used;
  }

  void readEvent(std::string_view item) {
    auto event = load<JsonEvent>(item.data() + sizeof(uint64_t));
    event.head.name = ids_.string(event.head.name);
    event.head.category = ids_.string(event.head.category);
    event.pid = ids_.arg(event.pid);
    event.tid = ids_.arg(event.tid);
    const size_t count = event.args.size();
    if (args_.size() < count) args_.resize(count);
    for (size_t i = 0; i < count; ++i)
      args_[i] = ids_.arg(load<RawArg>(item.data() + kEventBytes + i * sizeof(RawArg)));
    event.args = {args_.data(), count};
    router_.add(event, load<uint64_t>(item.data()));
  }

  void readOther(uint8_t kind, std::string_view item) {
    if (kind == kString) return ids_.addString(item);
    Archive archive(item, ids_);
    archive(draft_->notes);
    if (kind == kEnd) archive(draft_->host.properties, baseTimeNs_.emplace());
  }

  void close(std::string_view /*rest*/) override {
    if (!baseTimeNs_) throw damagedImage();
    router_.finish(*baseTimeNs_);
  }

  HostDraft* draft_;
  IdTranslation ids_;
  EventRouter router_;
  std::vector<RawArg> args_;
  std::optional<JsonTime> baseTimeNs_;
};

}  // namespace

void EventRelay::add(const JsonEvent& event, uint64_t offset) {
  if (stringCount_ < draft_->strings().size()) addStrings();
  if (noteCount_ < draft_->notes.all().size()) [[unlikely]]
    addNewNotes();
  sawPhase_ |= event.head.phase != kNoPhase;
  // Enough to tell a file that is cut off before its first event.
  draft_->host.eventCount += event.head.phase != 'M' && event.ts.isValid() ? 1 : 0;

  char* at = startItem(items_, kEvent, kEventBytes + event.args.size_bytes());
  store(at, offset);
  store(at + sizeof offset, event);
  at += kEventBytes;
  for (const RawArg& arg : event.args) store(std::exchange(at, at + sizeof arg), arg);
}

void EventRelay::addItem(uint8_t kind, std::string_view bytes) {
  bytes.copy(startItem(items_, kind, bytes.size()), bytes.size());
}

void EventRelay::addStrings() {
  while (stringCount_ < draft_->strings().size())
    addItem(kString, draft_->strings()[stringCount_++]);
}

// They take their places among the other engine's notes now, and get their counts at the end.
void EventRelay::addNewNotes() {
  Notes uncounted;
  for (const Note& note : draft_->notes.all())
    uncounted.add(*note.type, note.offset, note.detail, 0);
  noteCount_ = draft_->notes.all().size();
  std::string bytes;
  Archive archive(bytes);
  archive(uncounted);
  addItem(kNotes, bytes);
}

void EventRelay::end(JsonTime baseTimeNs) {
  addStrings();
  std::string bytes;
  Archive archive(bytes);
  archive(draft_->notes, draft_->host.properties, baseTimeNs);
  addItem(kEnd, bytes);
}

std::string_view EventRelay::take() {
  const std::string_view bytes(items_.data(), items_.size());
  items_.dropFirst(items_.size());
  return bytes;
}

std::unique_ptr<ByteSink> relayedJsonImporter(HostDraft& draft) {
  return std::make_unique<RelayedImporter>(draft);
}

}  // namespace tracelane
