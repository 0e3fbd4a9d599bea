#include "core/analysis/diff/run_summary.h"

#include <algorithm>

namespace tracelane {
namespace {

double numberIn(const JsonValue& json) { return json.number().value_or(0); }

void writeList(JsonWriter& out, std::string_view key, const Measurements& list) {
  out.key(key).beginArray();
  for (const Measurement& item : list)
    out.beginArray()
        .value(item.name)
        .value(item.value)
        .value(item.spread)
        .value(item.flags)
        .endArray();
  out.endArray();
}

Measurements readList(const JsonValue& json) {
  Measurements list;
  for (const JsonValue& item : json.items) {
    const std::vector<JsonValue>& cells = item.items;
    if (cells.size() == 4)
      list.push_back({cells[0].text, numberIn(cells[1]), numberIn(cells[2]),
                      static_cast<uint8_t>(std::clamp(numberIn(cells[3]), 0.0, 255.0))});
  }
  return list;
}

void writeBreakdown(JsonWriter& out, const Breakdown& breakdown) {
  writeList(out, "parts", breakdown.parts);
  writeList(out, "ops", breakdown.ops);
  writeList(out, "kernels", breakdown.kernels);
  writeList(out, "devices", breakdown.devices);
  writeList(out, "families", breakdown.families);
  writeList(out, "shapes", breakdown.shapes);
  writeList(out, "modules", breakdown.modules);
}

Breakdown readBreakdown(const JsonValue& json) {
  return {readList(json["parts"]),   readList(json["ops"]),      readList(json["kernels"]),
          readList(json["devices"]), readList(json["families"]), readList(json["shapes"]),
          readList(json["modules"])};
}

void writeMarker(JsonWriter& out, const MarkerSummary& marker) {
  out.beginObject()
      .field("name", marker.name)
      .field("count", marker.count)
      .field("median", marker.medianMs);
  out.field("spread", marker.medianSpreadMs)
      .field("total", marker.totalMs)
      .key("sizes")
      .beginArray();
  for (const SizeGroup& group : marker.sizes)
    out.beginArray()
        .value(group.size)
        .value(group.count)
        .value(group.periodMs)
        .value(group.spreadMs)
        .endArray();
  writeList(out.endArray(), "kinds", marker.kinds);
  writeBreakdown(out, marker.perStep);
  out.endObject();
}

MarkerSummary readMarker(const JsonValue& json) {
  MarkerSummary marker{json["name"].text,        numberIn(json["count"]), numberIn(json["median"]),
                       numberIn(json["spread"]), numberIn(json["total"]), {},
                       readList(json["kinds"]),  readBreakdown(json)};
  for (const JsonValue& group : json["sizes"].items) {
    const std::vector<JsonValue>& cells = group.items;
    if (cells.size() == 4)
      marker.sizes.push_back(
          {numberIn(cells[0]), numberIn(cells[1]), numberIn(cells[2]), numberIn(cells[3])});
  }
  return marker;
}

}  // namespace

void RunSummary::write(JsonWriter& out) const {
  out.beginObject()
      .field("inferred", inferred)
      .field("hasDevice", hasDevice)
      .field("device", device)
      .field("mean", meanMs)
      .field("p99", p99Ms);
  out.field("deviceBusy", deviceBusyMs).field("anyBusy", anyBusyMs).key("markers").beginArray();
  for (const MarkerSummary& marker : markers) writeMarker(out, marker);
  writeBreakdown(out.endArray(), whole);
  writeList(out, "memory", memory);
  writeList(out, "memoryRoles", memoryRoles);
  writeList(out, "memoryOwners", memoryOwners);
  out.field("hasTimeline", hasTimeline).endObject();
}

RunSummary RunSummary::read(const JsonValue& json) {
  RunSummary summary{.inferred = json["inferred"].isTrue(),
                     .hasDevice = json["hasDevice"].isTrue(),
                     .device = json["device"].text,
                     .meanMs = numberIn(json["mean"]),
                     .p99Ms = numberIn(json["p99"]),
                     .deviceBusyMs = numberIn(json["deviceBusy"]),
                     .anyBusyMs = numberIn(json["anyBusy"]),
                     .whole = readBreakdown(json),
                     .memory = readList(json["memory"]),
                     .memoryRoles = readList(json["memoryRoles"]),
                     .memoryOwners = readList(json["memoryOwners"]),
                     .hasTimeline = json["hasTimeline"].isTrue()};
  for (const JsonValue& marker : json["markers"].items)
    summary.markers.push_back(readMarker(marker));
  return summary;
}

}  // namespace tracelane
