#include "core/export/host_list_writer.h"

#include "core/base/json_writer.h"

namespace tracelane {
namespace {

void writeHost(JsonWriter& out, const Trace& trace, const Host& host, bool withProperties) {
  out.beginObject().field("name", host.name);
  if (!host.hasTimeline) out.field("hasTimeline", false);
  out.field("rank", host.rank).field("worldSize", host.worldSize).key("recordings").beginArray();
  for (const Recording& recording : host.recordings) {
    out.beginObject().field("file", recording.file).field("stage", recording.stage);
    out.field("startPs", host.clock.offset + recording.range.start);
    out.field("endPs", host.clock.offset + recording.range.end).endObject();
  }
  out.endArray();
  if (withProperties) {
    out.key("properties").beginObject();
    for (const RawArg& property : host.properties) {
      const std::string_view key = trace.strings[property.tag.key];
      if (key == "baseTimeNanoseconds") continue;
      ArgValue(property, trace.strings).writeJson(out.key(key), ArgValue::Numbers::kExact);
    }
    out.endObject();
  }
  out.endObject();
}

}  // namespace

std::string hostListOf(const Trace& trace, std::span<const HostId> hosts) {
  const bool isPlain =
      trace.hosts.size() == 1 && trace.hosts[0].recordings.empty() && trace.hosts[0].hasTimeline;
  if (hosts.empty() || isPlain) return {};
  JsonWriter out;
  out.beginArray();
  for (const HostId host : hosts) writeHost(out, trace, trace.hosts[host], hosts.size() > 1);
  return out.endArray().take();
}

}  // namespace tracelane
