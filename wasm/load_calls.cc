// "begin", then "nextFile", pushes and "endFile" until no file is left, then "finish". See Loader.

#include <algorithm>
#include <utility>

#include "core/rpc/open_run.h"
#include "wasm/calls.h"
#include "wasm/conversions.h"
#include "wasm/memory.h"

namespace tracelane {
namespace {

Loader& loaderOf(Session& session) {
  if (!session.loader) throw invalidArgument("No load is in progress.");
  return *session.loader;
}

const Call kBegin("begin", [](Session& session, const JsonValue& parameters, JsonWriter&) {
  LoadOptions options;
  for (const JsonValue& file : parameters["files"].items) {
    const auto modifiedMs = static_cast<int64_t>(file["modifiedMs"].number().value_or(0));
    options.files.push_back({file["path"].text, modifiedMs, file["found"].isTrue()});
  }
  if (!parameters["run"].isNull()) options.run = requiredText(parameters, "run");
  for (const JsonValue& host : parameters["hosts"].items) options.hosts.push_back(host.text);
  if (!parameters["startMs"].isNull() || !parameters["endMs"].isNull())
    options.range = readRange(parameters);
  if (const auto bytes = optionalNumber(parameters, "maxMemoryBytes")) {
    limitMemory(static_cast<size_t>(std::clamp<double>(*bytes, 8 << 20, SIZE_MAX)));
  }
  session.sink = nullptr;
  session.loader.emplace(std::move(options));
});

const Call kNextFile("nextFile", [](Session& session, const JsonValue&, JsonWriter& out) {
  session.sink = nullptr;
  const auto request = loaderOf(session).nextFile();
  if (!request) return;
  session.sink = request->sink;
  out.beginObject().field("index", request->index);
  out.field("phase", request->isLastVisit ? "reading" : "scanning");
  out.field("takesInflated", request->takesInflated);
  if (request->isLastVisit) {
    out.key("queued").beginArray();
    for (const size_t index : loaderOf(session).queued()) out.value(index);
    out.endArray();
  }
  out.endObject();
});

const Call kEndFile("endFile", [](Session& session, const JsonValue&, JsonWriter&) {
  if (session.sink == nullptr) throw invalidArgument("No file is being read.");
  std::exchange(session.sink, nullptr)->finish();
});

const Call kFinish("finish", [](Session& session, const JsonValue&, JsonWriter& out) {
  const bool isRange = loaderOf(session).loadsRange();
  session.loaded = loaderOf(session).finish();
  session.loader.reset();
  // A range was cut by the wall clocks, and other clocks would move the hosts out of it.
  if (!isRange) session.attached<OpenRun>().clocks.alignByCollectives();
  writeInfo(out, session);
});

const Call kInfo("info", [](Session& session, const JsonValue&, JsonWriter& out) {
  writeInfo(out, session);
});

}  // namespace
}  // namespace tracelane
