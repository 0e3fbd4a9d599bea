#include "core/export/xspace/plane_encoder.h"

#include "core/base/host_list.h"
#include "core/export/xspace/wire_writer.h"
#include "proto/xplane.pb.h"

namespace tracelane {
namespace {

using proto::XEvent;
using proto::XEventMetadata;
using proto::XLine;
using proto::XPlane;
using proto::XStat;
using proto::XStatMetadata;

void appendMapEntry(std::string& out, uint32_t field, uint64_t key, std::string_view value) {
  std::string head;
  appendNumber(head, 1, key);
  appendHeader(head, 2, value.size());
  appendHeader(out, field, head.size() + value.size());
  out.append(head).append(value);
}

}  // namespace

PlaneEncoder::PlaneEncoder(const Trace& trace, const PlaneLayout& plane) : trace_(&trace) {
  for (const TypeId id : plane.definitions) {
    const EventType& type = trace.types[id];
    events_.push_back(
        {type.find(trace.strings.find("id"), ArgPlace::kOuter)->highBits, id, type.fields.size()});
    // Encoding an entry enters its stats' names.
    encodeEventEntry(events_.back());
  }
  for (const RawArg& stat : plane.stats) {
    appendStat(planeStats_, XPlane::kStatsFieldNumber, keyId(stat.tag), stat, false);
  }
  if (!plane.hostList.empty()) {
    stats_.push_back({kHostListKey, {.isOuter = true, .isJson = true}});
    std::string stat;
    appendNumber(stat, XStat::kMetadataIdFieldNumber, stats_.size());
    appendBytes(stat, XStat::kStrValueFieldNumber, plane.hostList);
    appendBytes(planeStats_, XPlane::kStatsFieldNumber, stat);
  }
  if (!plane.profileStartNs) return;
  stats_.push_back({"profile_start_time", {}});
  const RawArg start{{kEmptyString, ArgKind::kUint}, static_cast<uint64_t>(*plane.profileStartNs)};
  appendStat(planeStats_, XPlane::kStatsFieldNumber, stats_.size(), start, false);
}

uint64_t PlaneEncoder::statId(StringId name, StatMark mark) {
  const uint64_t key = uint64_t{name} * 4 + (mark.isOuter ? 2 : 0) + (mark.isJson ? 1 : 0);
  const auto [entry, added] = statIds_.try_emplace(key, stats_.size() + 1);
  if (added) stats_.push_back({trace_->strings[name], mark});
  return entry->second;
}

uint64_t PlaneEncoder::keyId(const ArgTag& tag) {
  return statId(tag.key, {tag.place == ArgPlace::kOuter, tag.kind == ArgKind::kJson});
}

// The store splits one name into several types. Those that agree on all it holds share an entry.
const PlaneEncoder::TypePlan& PlaneEncoder::planOf(TypeId id) {
  const auto [found, added] = plans_.try_emplace(id);
  TypePlan& plan = found->second;
  if (!added) return plan;
  const EventType& type = trace_->types[id];
  std::vector<uint64_t> identity{type.name, type.category, type.phase};
  for (size_t i = 0; i < type.fields.size(); ++i) {
    const ArgField& field = type.fields[i];
    plan.statIds.push_back(keyId(field.tag));
    if (i >= type.sharedFieldCount) continue;
    identity.insert(identity.end(),
                    {plan.statIds[i], static_cast<uint64_t>(field.tag.kind), field.highBits});
  }
  const auto [entry, isNew] = eventIds_.try_emplace(std::move(identity), events_.size() + 1);
  if (isNew) events_.push_back({entry->second, id, type.sharedFieldCount});
  plan.metadataId = entry->second;
  return plan;
}

void PlaneEncoder::appendStat(std::string& out, uint32_t field, uint64_t id, const RawArg& arg,
                              bool byReference) {
  stat_.clear();
  appendNumber(stat_, XStat::kMetadataIdFieldNumber, id);
  const ArgValue value(arg, trace_->strings);
  switch (arg.tag.kind) {
    case ArgKind::kInt:
      appendNumber(stat_, XStat::kInt64ValueFieldNumber, arg.bits);
      break;
    case ArgKind::kUint:
      appendNumber(stat_, XStat::kUint64ValueFieldNumber, arg.bits);
      break;
    case ArgKind::kDouble:
      appendFixed64(stat_, XStat::kDoubleValueFieldNumber, arg.bits);
      break;
    case ArgKind::kBytes:
      appendBytes(stat_, XStat::kBytesValueFieldNumber, value.text());
      break;
    default:
      if (byReference && arg.tag.kind != ArgKind::kJson) {
        appendNumber(stat_, XStat::kRefValueFieldNumber, statId(value.textId(), {}));
      } else {
        appendBytes(stat_, XStat::kStrValueFieldNumber, value.text());
      }
  }
  appendBytes(out, field, stat_);
}

void PlaneEncoder::appendEvent(std::string& out, const Event& event, TrackKind kind) {
  const TypePlan& plan = planOf(event.type);
  const EventType& type = trace_->types[event.type];
  const bool untimed = kind == TrackKind::kUntimed;
  const ArgField* count = untimed ? type.find(trace_->strings.find("num_occurrences")) : nullptr;
  const ArgField* total = count ? type.find(trace_->strings.find("total_duration_ps")) : nullptr;

  event_.clear();
  appendNumber(event_, XEvent::kMetadataIdFieldNumber, plan.metadataId);
  if (total != nullptr) {
    appendNumber(event_, XEvent::kDurationPsFieldNumber, trace_->rawArg(event, *total).bits);
    appendNumber(event_, XEvent::kNumOccurrencesFieldNumber, trace_->rawArg(event, *count).bits);
  } else {
    appendNumber(event_, XEvent::kOffsetPsFieldNumber, event.start);
    if (event.duration > 0) appendNumber(event_, XEvent::kDurationPsFieldNumber, event.duration);
  }
  for (size_t i = type.sharedFieldCount; i < type.fields.size(); ++i) {
    const ArgField& field = type.fields[i];
    if (total != nullptr && (&field == count || &field == total)) continue;
    // Other text may differ in every event, and the table would grow with the trace.
    const bool repeats = field.isConstant() || field.tag.kind == ArgKind::kTextRef;
    appendStat(event_, XEvent::kStatsFieldNumber, plan.statIds[i], trace_->rawArg(event, field),
               repeats);
  }
  appendBytes(out, XLine::kEventsFieldNumber, event_);
}

std::string PlaneEncoder::encodeEventEntry(const EventEntry& entry) {
  const EventType& type = trace_->types[entry.type];
  std::string out;
  appendNumber(out, XEventMetadata::kIdFieldNumber, entry.id);
  uint32_t nameField = XEventMetadata::kNameFieldNumber;
  for (const ArgField& field : std::span(type.fields).first(entry.fieldCount)) {
    // A definition's id.
    if (field.tag.place == ArgPlace::kOuter) continue;
    const RawArg arg{field.tag, field.highBits};
    const std::string_view text = ArgValue(arg, trace_->strings).text();
    const bool isFullName = trace_->strings[field.tag.key] == "long_name" && !text.empty() &&
                            text != trace_->strings[type.name] && type.name != kEmptyString;
    if (isFullName && nameField == XEventMetadata::kNameFieldNumber) {
      appendBytes(out, std::exchange(nameField, XEventMetadata::kDisplayNameFieldNumber), text);
    } else {
      appendStat(out, XEventMetadata::kStatsFieldNumber, keyId(field.tag), arg, false);
    }
  }
  appendBytes(out, nameField, trace_->strings[type.name]);
  const std::string mark =
      EventMark{static_cast<char>(type.phase), trace_->strings[type.category]}.text();
  if (!mark.empty()) appendBytes(out, XEventMetadata::kMetadataFieldNumber, mark);
  return out;
}

void PlaneEncoder::appendTail(std::string& out, size_t index) {
  if (index < events_.size()) {
    const EventEntry& entry = events_[index];
    appendMapEntry(out, XPlane::kEventMetadataFieldNumber, entry.id, encodeEventEntry(entry));
  } else if (const size_t id = index - events_.size() + 1; id <= stats_.size()) {
    std::string entry;
    appendNumber(entry, XStatMetadata::kIdFieldNumber, id);
    appendBytes(entry, XStatMetadata::kNameFieldNumber, stats_[id - 1].name);
    const std::string mark = stats_[id - 1].mark.text();
    if (!mark.empty()) appendBytes(entry, XStatMetadata::kDescriptionFieldNumber, mark);
    appendMapEntry(out, XPlane::kStatMetadataFieldNumber, id, entry);
  } else {
    out += planeStats_;
  }
}

}  // namespace tracelane
