// Calls that move a decoded file or trace between engines.
//
// In a helper: "beginShard", pushes, "endFile", "endShard", then "imageNext" until it is empty. In
// the load: "expectShard" after "nextFile", and then the image is pushed in the file's place.
//
// For a part of a file, "partPlans" comes after its first bytes. The helper has "beginPart", pushes
// and "endPart" instead, and the load "expectPart", pushes and "takePart" at the part's start.
//
// For the cache: "finish" with a key, then "imageNext". To reopen: "begin", "expectImage", pushes,
// "endFile" and "finish".

#include "core/base/numbers.h"
#include "core/import/load/parts.h"
#include "core/import/load/shards.h"
#include "core/import/load/trace_image.h"
#include "core/rpc/calls.h"
#include "core/rpc/parameters.h"

namespace tracelane::rpc {
namespace {

void shardPlans(Session& session, const JsonValue&, Reply& out) {
  out.beginArray();
  for (const ShardPlan& plan : session.load().shardPlans()) {
    out.beginObject().field("index", plan.source).field("path", plan.sourcePath);
    out.field("takesInflated", plan.takesInflated).key("jobs").beginArray();
    for (const ShardPlan::Job& job : plan.jobs) {
      out.beginObject().field("ordinal", job.ordinal).field("path", job.path);
      out.field("hostName", job.hostName).endObject();
    }
    out.endArray().endObject();
  }
  out.endArray();
}

void beginShard(Session& session, const JsonValue& parameters, Reply&) {
  ShardPlan plan{.sourcePath = parameters["path"].text};
  for (const JsonValue& job : parameters["jobs"].items)
    plan.jobs.push_back({requiredIndex(job, "ordinal"), job["path"].text, job["hostName"].text});
  session.image.reset();
  session.shard = std::make_shared<ShardMaker>(plan);
  session.sink = &session.shard->sink();
}

void endShard(Session& session, const JsonValue&, Reply&) {
  if (!session.shard) throw invalidArgument("No shard has begun.");
  session.image = std::make_shared<ImageWriter>(session.shard->writer());
}

uint64_t byteOf(const JsonValue& number) {
  return static_cast<uint64_t>(parseInteger(number.text).value_or(0));
}

void partPlans(Session& session, const JsonValue& parameters, Reply& out) {
  std::vector<uint64_t> nearBytes;
  for (const JsonValue& near : parameters["nearBytes"].items) nearBytes.push_back(byteOf(near));
  HostPass& pass = session.load().pass();
  out.beginArray();
  for (const PartPlan& plan : planParts(pass, *session.openRandomFile(true), nearBytes)) {
    out.beginObject().field("format", session.load().format().name);
    out.field("startByte", plan.startByte).field("endByte", plan.endByte);
    out.field("context", std::to_string(plan.context)).endObject();
  }
  out.endArray();
}

void beginPart(Session& session, const JsonValue& parameters, Reply&) {
  const Format* format = formatNamed(parameters["format"].text);
  if (format == nullptr) throw invalidArgument("There is no such format.");
  const PartPlan plan{byteOf(parameters["startByte"]), byteOf(parameters["endByte"]),
                      parseInteger(parameters["context"].text).value_or(0)};
  session.image.reset();
  session.part = std::make_shared<PartMaker>(*format, plan);
  session.sink = &session.part->sink();
}

void endPart(Session& session, const JsonValue&, Reply&) {
  if (!session.part) throw invalidArgument("No part has begun.");
  session.sink = nullptr;
  session.image = std::make_shared<ImageWriter>(session.part->writer());
}

void expectPart(Session& session, const JsonValue& parameters, Reply& out) {
  Loader& loader = session.load();
  HostPass& pass = loader.pass();
  session.partReader =
      partReader(loader.trace(), pass, byteOf(parameters["startByte"]), session.partEndByte);
  session.sink = session.partReader ? session.partReader.get() : &pass;
  out.value(session.partReader != nullptr);
}

void takePartCall(Session& session, const JsonValue&, Reply& out) {
  if (!session.partReader) throw invalidArgument("No part has begun.");
  session.sink = &session.load().pass();
  std::exchange(session.partReader, nullptr)->finish();
  out.value(session.partEndByte);
}

void imageNext(Session& session, const JsonValue&, Reply& out) {
  if (!session.image) throw invalidArgument("No image is being written.");
  const std::string& frame = session.exportPiece = session.image->next();
  out.beginObject().endObject();
  out.attach("bytes", std::span(reinterpret_cast<const uint8_t*>(frame.data()), frame.size()));
}

void expectShard(Session& session, const JsonValue&, Reply&) {
  session.sink = &session.load().expectShard();
}

void expectImage(Session& session, const JsonValue& parameters, Reply&) {
  if (session.loaded.trace) throw invalidArgument("A trace is loaded already.");
  if (session.imageFile == nullptr) throw invalidArgument("This engine has no cache.");
  session.reopening =
      traceImageReader(session.loaded, requiredText(parameters, "key"), *session.imageFile);
  session.sink = session.reopening.get();
}

}  // namespace

std::vector<Call> imageCalls() {
  return {
      {"shardPlans", shardPlans}, {"beginShard", beginShard},   {"endShard", endShard},
      {"imageNext", imageNext},   {"expectShard", expectShard}, {"expectImage", expectImage},
      {"partPlans", partPlans},   {"beginPart", beginPart},     {"endPart", endPart},
      {"expectPart", expectPart}, {"takePart", takePartCall},
  };
}

}  // namespace tracelane::rpc
