// Calls that move a decoded file or trace between engines.
//
// In a helper: "beginShard", pushes, "endFile", "endShard", then "imageNext" until it is empty. In
// the load: "expectShard" after "nextFile", and then the image is pushed in the file's place.
//
// For the cache: "finish" with a key, then "imageNext". To reopen: "begin", "expectImage", pushes,
// "endFile" and "finish".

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
  session.reopening = traceImageReader(session.loaded, requiredText(parameters, "key"));
  session.sink = session.reopening.get();
}

}  // namespace

std::vector<Call> imageCalls() {
  return {
      {"shardPlans", shardPlans}, {"beginShard", beginShard},   {"endShard", endShard},
      {"imageNext", imageNext},   {"expectShard", expectShard}, {"expectImage", expectImage},
  };
}

}  // namespace tracelane::rpc
