#include "core/import/snapshot/snapshot_view.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/dialects/allocation_stacks.h"

namespace tracelane {

using Kind = PickleValue::Kind;

SnapshotView::SnapshotView(PickleValues& values, StringPool& strings, uint64_t fileBytes)
    : values_(&values),
      strings_(&strings),
      visitsLeft_(kPickleSharingAllowance + kMaxPickleSharing * fileBytes) {
  constexpr std::array<std::string_view, static_cast<size_t>(SnapshotKey::kCount)> kNames = {
      "segments",    "device_traces", "host_segments",  "host_traces", "external_annotations",
      "device",      "address",       "total_size",     "stream",      "is_expandable",
      "blocks",      "size",          "requested_size", "state",       "history",
      "real_size",   "frames",        "action",         "addr",        "time_us",
      "device_free", "category",      "filename",       "line",        "name",
      "stage"};
  for (size_t key = 0; key < kNames.size(); ++key) {
    const uint32_t index = values.makeText(kNames[key]).index();
    if (index >= keys_.size()) keys_.resize(index + 1, SnapshotKey::kCount);
    keys_[index] = static_cast<SnapshotKey>(key);
  }
}

void SnapshotView::spend(size_t visits) {
  if (visits > visitsLeft_)
    throw limitExceeded("a pickle's sharing", kMaxPickleSharing, "times its size");
  visitsLeft_ -= visits;
}

SnapshotRecord SnapshotView::record(PickleValue dict) {
  // A record may become an event, which is worth about this many bytes.
  constexpr size_t kRecordCost = 128;
  const PickleValues::Items items = values_->items(dict, Kind::kDict);
  spend(kRecordCost + items.size());
  SnapshotRecord found;
  for (size_t i = 0; i + 1 < items.size(); i += 2) {
    if (items[i].kind() != Kind::kText || items[i].index() >= keys_.size()) continue;
    const SnapshotKey key = keys_[items[i].index()];
    if (key != SnapshotKey::kCount) found.values[static_cast<size_t>(key)] = items[i + 1];
  }
  return found;
}

PickleValues::Items SnapshotView::list(PickleValue value) {
  const PickleValues::Items items = values_->items(value, Kind::kList);
  spend(items.size());
  return items;
}

StringId SnapshotView::name(PickleValue text) {
  constexpr size_t kLongestNameBytes = 1000;
  const std::string kept = excerpt(values_->text(text), kLongestNameBytes);
  spend(kept.size());
  return strings_->intern(kept);
}

StringId SnapshotView::stack(PickleValue frames) {
  const PickleValues::Items items = values_->items(frames, Kind::kList);
  if (items.empty()) return kEmptyString;
  if (const auto known = stacks_.find(items.data()); known != stacks_.end()) return known->second;
  std::string lines;
  for (const PickleValue frame : list(frames)) {
    if (frame.kind() != Kind::kDict) continue;
    const auto [entry, isNew] = frames_.try_emplace(frame.index());
    if (isNew) {
      const SnapshotRecord fields = record(frame);
      entry->second = describeFrame(text(fields[SnapshotKey::kFilename]),
                                    integer(fields[SnapshotKey::kLine]).value_or(0),
                                    text(fields[SnapshotKey::kName]));
    }
    if (entry->second.empty()) continue;
    spend(entry->second.size());
    lines.append(lines.empty() ? "" : "\n").append(entry->second);
  }
  return stacks_[items.data()] = strings_->intern(lines);
}

}  // namespace tracelane
