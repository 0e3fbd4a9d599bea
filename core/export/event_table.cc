#include "core/export/event_table.h"

#include <array>
#include <charconv>
#include <span>

#include "core/base/json_writer.h"
#include "core/base/key_table.h"
#include "core/base/text.h"
#include "core/model/owners/owners.h"
#include "core/query/self_times.h"

namespace tracelane {
namespace {

// A group is whole in memory, so it ends at either limit. It walks the descendants of its events,
// so a larger one repeats less work.
constexpr size_t kMostGroupRows = 32'768;
constexpr size_t kMostGroupTextBytes = size_t{8} << 20;

// The reader takes these bytes as they are.
struct TableRow {
  Picos start;
  Picos duration;
  Picos self;
  EventId id;
  EventId parent;
  EventId launch;
  uint32_t depth;
  // Places in the group's lists.
  uint32_t type;
  uint32_t step;
  uint32_t owner;
  uint32_t args;
};
static_assert(sizeof(TableRow) == 56 && kNoEvent == UINT32_MAX);

void fillNesting(const Trace& trace, const Track& track, std::span<TableRow> rows) {
  if (track.kind != TrackKind::kSlices || track.rows.size() == 1) return;
  TimeRange range{rows[0].start, rows[0].start};
  KeyTable placeOfEvent(rows.size());
  for (const TableRow& row : rows) {
    range.end = std::max(range.end, row.start + row.duration);
    placeOfEvent.add(row.id, static_cast<uint32_t>(&row - rows.data()));
  }
  // Where events overlap, which one is the parent depends on what began before the range.
  if (track.hasOverlaps) range = widenedToWholeEvents(trace, track, range);
  std::vector<TableRow*> open(track.rows.size());
  std::vector<EventId> openIds(open.size());
  walkNesting(trace, track, range, [&](const Event& event, size_t depth, Picos taken) {
    if (depth > 0 && open[depth - 1] != nullptr) open[depth - 1]->self -= taken;
    const uint32_t place = placeOfEvent.find(event.id);
    open[depth] = place != KeyTable::kAbsent ? &rows[place] : nullptr;
    openIds[depth] = event.id;
    if (open[depth] == nullptr) return;
    open[depth]->depth = static_cast<uint32_t>(depth);
    if (depth > 0) open[depth]->parent = openIds[depth - 1];
  });
}

template <class T>
void appendBytes(std::string& out, const T* items, size_t count) {
  out.append(reinterpret_cast<const char*>(items), count * sizeof(T));
}

// Numbers the distinct arguments of a group's events, as JSON objects. What a type's events share
// is spelt out once.
class ArgTexts {
 public:
  explicit ArgTexts(const Trace& trace) : trace_(&trace) {}

  // `typePlace` numbers the types from 0, in the order in which they first come.
  uint32_t placeOf(const Event& event, uint32_t typePlace) {
    if (typePlace == forms_.size()) addForm(event);
    const Form form = forms_[typePlace];
    if (form.firstGap == form.endGap) return form.place;
    length_ = 0;
    for (uint32_t i = form.firstGap; i < form.endGap; ++i) {
      append(gaps_[i].before);
      appendValue(trace_->rawArg(event, trace_->types[event.type].fields[gaps_[i].field]));
    }
    append(form.ending);
    return placeOfText({line_.data(), length_});
  }

  [[nodiscard]] size_t count() const { return texts_.size() - 1; }
  // As written, with what was needed to make it.
  [[nodiscard]] size_t sizeBytes() const { return sizeBytes_; }

  // Each after its length.
  void write(std::string& out) const {
    for (StringId id = 1; id < texts_.size(); ++id) {
      const auto length = static_cast<uint32_t>(texts_[id].size());
      appendBytes(out, &length, 1);
      out += texts_[id];
    }
  }

 private:
  // A value that differs between the events of a type.
  struct Gap {
    std::string_view before;
    uint32_t field;
  };
  struct Form {
    uint32_t firstGap;
    uint32_t endGap;
    std::string_view ending;
    // Where there is no gap.
    uint32_t place;
  };

  void addForm(const Event& event) {
    const EventType& type = trace_->types[event.type];
    const auto firstGap = static_cast<uint32_t>(gaps_.size());
    JsonWriter out;
    out.beginObject();
    for (uint32_t i = 0; i < type.fields.size(); ++i) {
      const ArgField& field = type.fields[i];
      const bool isHidden = field.tag.place == ArgPlace::kOuter && type.find(field.tag.key);
      if (isHidden) continue;
      out.key(trace_->strings[field.tag.key]);
      if (field.isConstant()) {
        trace_->arg(event, &field).writeJson(out, ArgValue::Numbers::kExact);
      } else {
        gaps_.push_back({parts_[keepPart(out.raw(""))], i});
      }
    }
    const std::string_view ending = parts_[keepPart(out.endObject())];
    const auto endGap = static_cast<uint32_t>(gaps_.size());
    forms_.push_back({firstGap, endGap, ending, firstGap == endGap ? placeOfText(ending) : 0});
  }

  // JSON from the profile is copied as it is, and may be no UTF-8.
  StringId keepPart(JsonWriter& out) { return keep(parts_, toValidUtf8(out.take())); }

  // The pool's first text is the empty one, which no object is.
  uint32_t placeOfText(std::string_view text) { return keep(texts_, text) - 1; }

  StringId keep(StringPool& pool, std::string_view text) {
    const size_t known = pool.size();
    const StringId id = pool.intern(text);
    if (id == known) sizeBytes_ += sizeof(uint32_t) + text.size();
    return id;
  }

  void appendValue(const RawArg& arg) {
    constexpr size_t kMostDigits = 20;
    const ArgKind kind = arg.tag.kind;
    if (kind == ArgKind::kInt || kind == ArgKind::kUint) {
      const bool isNegative = kind == ArgKind::kInt && static_cast<int64_t>(arg.bits) < 0;
      if (isNegative) append("-");
      char* const at = room(kMostDigits);
      const uint64_t magnitude = isNegative ? 0 - arg.bits : arg.bits;
      length_ += static_cast<size_t>(std::to_chars(at, at + kMostDigits, magnitude).ptr - at);
      return;
    }
    const ArgValue value(arg, trace_->strings);
    const uint64_t key = uint64_t{value.textId()} << 8 | static_cast<uint8_t>(kind);
    StringId part = partOfText_.find(key);
    if (part == KeyTable::kAbsent) {
      JsonWriter out;
      value.writeJson(out, ArgValue::Numbers::kExact);
      if (kind == ArgKind::kDouble) return append(out.take());
      partOfText_.add(key, part = keepPart(out));
    }
    append(parts_[part]);
  }

  char* room(size_t bytes) {
    if (line_.size() < length_ + bytes) line_.resize(2 * (length_ + bytes));
    return line_.data() + length_;
  }

  void append(std::string_view text) {
    char* const to = room(text.size());
    length_ += text.size();
    // Most parts are a few words long, and Wasm's own copy is a call out of the module.
    size_t at = 0;
    for (; at + 8 <= text.size(); at += 8) std::memcpy(to + at, text.data() + at, 8);
    for (; at < text.size(); ++at) to[at] = text[at];
  }

  const Trace* trace_;
  StringPool texts_;
  StringPool parts_;
  KeyTable partOfText_;
  std::vector<Gap> gaps_;
  std::vector<Form> forms_;
  std::string line_;
  size_t length_ = 0;
  size_t sizeBytes_ = 0;
};

// What a group's rows refer to: for each distinct key, a JSON array.
struct List {
  KeyTable places;
  JsonWriter json;

  template <class Describe>
  uint32_t placeOf(uint64_t key, Describe describe) {
    const uint32_t place = places.find(key);
    if (place != KeyTable::kAbsent) return place;
    describe(json.beginArray());
    json.endArray();
    return places.indexOf(key);
  }
};

struct GroupTexts {
  ArgTexts args;
  JsonWriter tracks;
  List types;
  List steps;
  List owners;

  [[nodiscard]] size_t sizeBytes() const {
    return args.sizeBytes() + types.json.sizeBytes() + steps.json.sizeBytes() +
           owners.json.sizeBytes();
  }
};

class EventTableExporter final : public Exporter {
 public:
  EventTableExporter(RunModel& model, const ExportRequest& request)
      : model_(&model), trace_(&model.trace()), events_(*trace_, request) {
    rows_.reserve(kMostGroupRows);
  }

  std::string next() override {
    GroupTexts texts{ArgTexts(*trace_)};
    rows_.clear();
    while (track_ != nullptr || (track_ = events_.nextTrack()) != nullptr) {
      if (!addRestOfTrack(texts)) break;
      track_ = nullptr;
    }
    return rows_.empty() ? std::string() : piece(texts);
  }

 private:
  // False if the group is full first.
  bool addRestOfTrack(GroupTexts& texts) {
    const Owners& owners = model_->owners(track_->host);
    const size_t first = rows_.size();
    bool hasEnded = false;
    while (!hasEnded && rows_.size() < kMostGroupRows && texts.sizeBytes() < kMostGroupTextBytes) {
      const Event* event = events_.nextEvent();
      hasEnded = event == nullptr;
      if (!hasEnded) rows_.push_back(rowOf(*event, owners, texts));
    }
    if (rows_.size() == first) return hasEnded;
    fillNesting(*trace_, *track_, std::span(rows_).subspan(first));

    const Host& host = trace_->hosts[track_->host];
    texts.tracks.beginArray().value(track_->id).value(rows_.size() - first);
    if (host.wallClockStartNs) {
      const int64_t originNs = *host.wallClockStartNs - host.clock.offset / kPicosPerNano;
      texts.tracks.value(std::to_string(originNs));
    }
    texts.tracks.endArray();
    return hasEnded;
  }

  TableRow rowOf(const Event& event, const Owners& owners, GroupTexts& texts) {
    const StringPool& strings = trace_->strings;
    TableRow row{event.start, event.duration, event.duration, event.id, kNoEvent, kNoEvent};
    row.type = texts.types.placeOf(event.type, [&](JsonWriter& out) {
      const EventType& type = trace_->types[event.type];
      out.value(strings[type.name]).value(strings[type.category]);
    });
    row.args = texts.args.placeOf(event, row.type);

    const Step* step = model_->stepOf(*track_, event);
    row.step = texts.steps.placeOf(reinterpret_cast<uintptr_t>(step), [&](JsonWriter& out) {
      if (step == nullptr) return;
      out.value(step->name).value(strings[step->kind]);
      if (step->number) out.value(std::to_string(*step->number));
    });

    const auto work = owners.workOf(event.id);
    if (work) row.launch = work->launch;
    const SiteIndex site = work ? work->site : owners.siteOf(event.id);
    row.owner = texts.owners.placeOf(site, [&](JsonWriter& out) {
      const Owner owner = owners.of(event.id);
      out.value(owner.op).value(owner.module);
    });
    return row;
  }

  std::string piece(GroupTexts& texts) const {
    JsonWriter out;
    out.beginArray();
    for (JsonWriter* list :
         {&texts.tracks, &texts.types.json, &texts.steps.json, &texts.owners.json})
      out.beginArray().raw(list->take()).endArray();
    const std::string lists = out.endArray().take();
    const std::array<uint32_t, 4> head{static_cast<uint32_t>(rows_.size()),
                                       static_cast<uint32_t>(lists.size()),
                                       static_cast<uint32_t>(texts.args.count())};
    std::string bytes;
    bytes.reserve(sizeof head + rows_.size() * sizeof(TableRow) + lists.size() +
                  texts.args.sizeBytes());
    appendBytes(bytes, head.data(), head.size());
    appendBytes(bytes, rows_.data(), rows_.size());
    bytes += lists;
    texts.args.write(bytes);
    return bytes;
  }

  RunModel* model_;
  const Trace* trace_;
  SelectedEvents events_;
  // Null between tracks.
  const Track* track_ = nullptr;
  std::vector<TableRow> rows_;
};

}  // namespace

std::unique_ptr<Exporter> eventTableExporter(RunModel& model, const ExportRequest& request) {
  // Here it may still pause.
  for (const Track* track : tracksIn(model.trace(), request.scope)) {
    model.steps(track->host);
    model.owners(track->host);
  }
  return std::make_unique<EventTableExporter>(model, request);
}

}  // namespace tracelane
