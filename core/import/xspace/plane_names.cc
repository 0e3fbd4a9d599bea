#include "core/import/xspace/plane_names.h"

#include <utility>

#include "core/base/note_types.h"
#include "core/base/wire.h"
#include "core/import/importers.h"

namespace tracelane {
namespace {

constexpr StringId kResolvedFlag = StringId{1} << 31;

// Splits a map entry into its key and its parsed value.
template <class Message>
bool parseEntry(std::string_view entry, uint64_t& key, Message& value) {
  WireReader fields(entry);
  while (fields.next()) {
    if (fields->is(1, WireType::kVarint)) key = fields->value;
    if (fields->is(2, WireType::kBytes) &&
        !value.ParseFromArray(fields->bytes.data(), static_cast<int>(fields->bytes.size()))) {
      return false;
    }
  }
  return fields.status() == WireReader::Status::kOk;
}

}  // namespace

StringId PlaneNames::standIn(uint64_t metadataId) {
  if (metadataId < kSmallIds) return static_cast<StringId>(metadataId);
  const auto [entry, added] =
      largeStandIns_.try_emplace(metadataId, static_cast<StringId>(kSmallIds + largeIds_.size()));
  if (added) largeIds_.push_back(metadataId);
  return entry->second;
}

StringId PlaneNames::standInForKey(std::string_view key) {
  return kResolvedFlag | draft_->strings().intern(key);
}

uint64_t PlaneNames::idOf(StringId standIn) const {
  return standIn < kSmallIds ? standIn : largeIds_[standIn - static_cast<StringId>(kSmallIds)];
}

RawArg PlaneNames::toArg(const proto::XStat& stat, uint64_t offset) {
  const StringId key = standIn(static_cast<uint64_t>(stat.metadata_id()));
  switch (stat.value_case()) {
    case proto::XStat::kDoubleValue: {
      const double value = stat.double_value();
      return {{key, ArgKind::kDouble}, load<uint64_t>(&value)};
    }
    case proto::XStat::kUint64Value:
      return {{key, ArgKind::kUint}, stat.uint64_value()};
    case proto::XStat::kInt64Value:
      return {{key, ArgKind::kInt}, static_cast<uint64_t>(stat.int64_value())};
    case proto::XStat::kStrValue:
      return {{key, ArgKind::kText}, internText(*draft_, stat.str_value(), offset)};
    case proto::XStat::kBytesValue:
      return {{key, ArgKind::kBytes}, draft_->strings().intern(stat.bytes_value())};
    case proto::XStat::kRefValue:
      return {{key, ArgKind::kTextRef}, stat.ref_value()};
    default:
      return {{key, ArgKind::kJson}, draft_->strings().intern("null")};
  }
}

bool PlaneNames::addEventMetadata(std::string_view entry, uint64_t offset) {
  uint64_t id = 0;
  proto::XEventMetadata message;
  if (!parseEntry(entry, id, message)) return false;
  const EventMark mark = EventMark::parse(message.metadata());
  EventMetadata metadata{internText(*draft_, message.name(), offset),
                         internText(*draft_, message.display_name(), offset),
                         internText(*draft_, mark.category, offset),
                         mark.phase,
                         {}};
  for (const proto::XStat& stat : message.stats()) metadata.stats.push_back(toArg(stat, offset));
  events_[id] = std::move(metadata);
  return true;
}

bool PlaneNames::addStatMetadata(std::string_view entry, uint64_t offset) {
  uint64_t id = 0;
  proto::XStatMetadata message;
  if (!parseEntry(entry, id, message)) return false;
  statNames_[id] = internText(*draft_, message.name(), offset);
  if (!message.description().empty()) statMarks_[id] = StatMark::parse(message.description());
  return true;
}

bool PlaneNames::addPlaneStat(std::string_view stat, uint64_t offset) {
  proto::XStat message;
  if (!message.ParseFromArray(stat.data(), static_cast<int>(stat.size()))) return false;
  planeStats_.push_back(toArg(message, offset));
  return true;
}

void PlaneNames::resolve(Process& process, bool hasLines) {
  EventTypes& types = draft_->types();
  const uint32_t textTable = hasLines ? types.addTextTable(statNames_) : 0;
  for (TypeId id = firstType_; id < types.size(); ++id) {
    EventType& type = types.edit(id);
    type.textTable = textTable;
    for (ArgField& field : type.fields) field.tag = resolved(field.tag);
    if (const auto metadata = events_.find(idOf(type.name)); metadata != events_.end()) {
      applyMetadata(type, metadata->second);
    } else {
      type.name = placeholder("event", idOf(type.name));
    }
  }
  // Some planes use their stats' ids as data, with no names for them.
  if (namesMissing_) draft_->notes.add(note::kNamesMissing, {}, process.name);
  for (const RawArg& stat : planeStats_) {
    const RawArg arg = resolved(stat);
    (arg.tag.place == ArgPlace::kOuter ? draft_->host.properties : process.properties)
        .push_back(arg);
  }
  if (hasLines) return;
  for (const auto& [id, metadata] : events_) {
    EventType definition;
    definition.fields.push_back(
        {{draft_->strings().intern("id"), ArgKind::kUint, ArgPlace::kOuter}, id});
    applyMetadata(definition, metadata);
    process.definitions.push_back(types.add(std::move(definition)));
  }
}

void PlaneNames::applyMetadata(EventType& type, const EventMetadata& metadata) {
  const bool hasLabel =
      metadata.displayName != kEmptyString && metadata.displayName != metadata.name;
  type.name = hasLabel ? metadata.displayName : metadata.name;
  type.category = metadata.category;
  type.phase = static_cast<uint32_t>(metadata.phase);
  std::vector<ArgField> constants;
  if (hasLabel) {
    constants.push_back({{draft_->strings().intern("long_name"), ArgKind::kText}, metadata.name});
  }
  for (const RawArg& stat : metadata.stats) {
    const RawArg arg = resolved(stat);
    if (type.find(arg.tag.key) == nullptr) constants.push_back({arg.tag, arg.bits});
  }
  type.fields.insert(type.fields.begin(), constants.begin(), constants.end());
  type.sharedFieldCount = static_cast<uint32_t>(constants.size());
}

StringId PlaneNames::statName(StringId standIn) {
  if ((standIn & kResolvedFlag) != 0) return standIn & ~kResolvedFlag;
  const auto found = statNames_.find(idOf(standIn));
  return found != statNames_.end() ? found->second : placeholder("stat", idOf(standIn));
}

ArgTag PlaneNames::resolved(ArgTag tag) {
  const auto mark =
      (tag.key & kResolvedFlag) == 0 ? statMarks_.find(idOf(tag.key)) : statMarks_.end();
  tag.key = statName(tag.key);
  if (mark == statMarks_.end()) return tag;
  if (mark->second.isOuter) tag.place = ArgPlace::kOuter;
  if (mark->second.isJson && tag.kind == ArgKind::kText) tag.kind = ArgKind::kJson;
  return tag;
}

RawArg PlaneNames::resolved(RawArg arg) {
  arg.tag = resolved(arg.tag);
  if (arg.tag.kind != ArgKind::kTextRef) return arg;
  const auto found = statNames_.find(arg.bits);
  return {{arg.tag.key, ArgKind::kText}, found != statNames_.end() ? found->second : kEmptyString};
}

StringId PlaneNames::placeholder(std::string_view what, uint64_t id) {
  namesMissing_ = true;
  return draft_->strings().intern(std::string(what) + " #" + std::to_string(id));
}

}  // namespace tracelane
