// "begin", then "nextFile", pushes and "endFile" until no file is left, then "finish". See Loader.

#include <algorithm>
#include <utility>

#include "core/import/load/trace_image.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/rpc/shapes.h"

namespace tracelane::rpc {
namespace {

constexpr double kLeastMemoryBytes = 8 << 20;
// Under a lower limit, the buffers of a load would leave no room for pages to take turns in.
constexpr uint64_t kLeastPagedLimitBytes = 64 << 20;

// The other half is for names, for what the analyses keep of each step, and for answers.
uint64_t pageBudgetBytes(uint64_t limitBytes, std::optional<double> wantedBytes) {
  if (!wantedBytes) return limitBytes < kLeastPagedLimitBytes ? limitBytes : limitBytes / 2;
  return static_cast<uint64_t>(std::clamp(*wantedBytes, 0.0, static_cast<double>(limitBytes) / 2));
}

void begin(Session& session, const JsonValue& parameters, Reply&) {
  LoadOptions options{.openRandomFile = session.openRandomFile};
  for (const JsonValue& file : parameters["files"].items) {
    options.files.push_back({file["path"].text, readModifiedMs(file), file["found"].isTrue()});
  }
  options.run = optionalText(parameters, "run");
  for (const JsonValue& host : parameters["hosts"].items) options.hosts.push_back(host.text);
  if (!parameters["startMs"].isNull() || !parameters["endMs"].isNull())
    options.range = readRange(parameters);
  if (const auto bytes = optionalNumber(parameters, "maxMemoryBytes")) {
    const auto most = static_cast<double>(session.mostMemoryBytes);
    session.mostMemoryBytes = static_cast<uint64_t>(std::clamp(*bytes, kLeastMemoryBytes, most));
    if (session.limitMemory != nullptr) session.limitMemory(session.mostMemoryBytes);
  }
  if (session.spillFile != nullptr) {
    setPageBudget(session.spillFile, pageBudgetBytes(session.mostMemoryBytes,
                                                     optionalNumber(parameters, "residentBytes")));
  }
  session.sink = nullptr;
  session.reopening.reset();
  session.loader.emplace(std::move(options));
}

void nextFile(Session& session, const JsonValue&, Reply& out) {
  session.sink = nullptr;
  const auto request = session.load().nextFile();
  if (!request) return;
  session.sink = request->sink;
  out.beginObject().field("index", request->index);
  out.field("phase", request->isLastVisit ? "reading" : "scanning");
  out.field("takesInflated", request->takesInflated)
      .field("needsRandomAccess", request->needsRandomAccess);
  if (request->isLastVisit) {
    out.key("queued").beginArray();
    for (const size_t index : session.load().queued()) out.value(index);
    out.endArray();
  }
  out.endObject();
}

void endFile(Session& session, const JsonValue&, Reply&) {
  if (session.sink == nullptr) throw invalidArgument("No file is being read.");
  std::exchange(session.sink, nullptr)->finish();
}

void finish(Session& session, const JsonValue& parameters, Reply& out) {
  if (session.openRun || (session.loaded.trace && !session.reopening))
    throw invalidArgument("A trace is loaded already.");
  if (!session.loaded.trace) session.loaded = session.load().finish();
  session.loader.reset();
  session.reopening.reset();
  if (const auto key = optionalText(parameters, "imageKey"))
    session.image = std::make_shared<ImageWriter>(traceImageWriter(session.loaded, *key));
  if (!session.loaded.keepsClocks) session.run().clocks.alignByCollectives();
  writeInfo(out, session.loaded);
}

void infoCall(Session& session, const JsonValue&, Reply& out) {
  session.trace();
  writeInfo(out, session.loaded);
}

void usage(Session& session, const JsonValue&, Reply& out) {
  const PageCounts pages = pageCounts();
  out.beginObject().field("residentBytes", pages.residentBytes);
  out.field("spilledBytes", pages.spilledBytes);
  out.field("analysedShare", session.run().model.analysedShare()).endObject();
}

}  // namespace

std::vector<Call> loadCalls() {
  return {
      {"begin", begin},   {"nextFile", nextFile}, {"endFile", endFile},
      {"finish", finish}, {"usage", usage},       {"info", infoCall},
  };
}

}  // namespace tracelane::rpc
