// The SQL module's surface, which js/engine/worker/sql-host.ts describes. An instance runs one
// query at a time.

#include <emscripten/emscripten.h>

#include "core/base/error.h"
#include "core/base/time_slice.h"
#include "core/sql/query.h"

#define IMPORTED(name) __attribute__((import_module("engine"), import_name(name)))

extern "C" {
// Gives the size of the response, which `copyResponse` then brings.
IMPORTED("ask") size_t askEngine(const char* request, size_t sizeBytes);
IMPORTED("copyResponse") void copyResponse(char* to);
}

namespace tracelane::sql {
namespace {

class RemoteSource final : public Source {
 public:
  std::string_view answer(std::string_view request) override {
    const size_t sizeBytes = askEngine(request.data(), request.size());
    if (sizeBytes > response_.size()) response_.resize(sizeBytes);
    copyResponse(response_.data());
    return {response_.data(), sizeBytes};
  }

 private:
  std::string response_;
};

RemoteSource gRemoteSource;
// The parameters, and later the reply.
std::string gText;
std::unique_ptr<Query> gQuery;

std::string runToReply() {
  JsonWriter out;
  try {
    if (!gQuery) {
      const std::optional<JsonValue> parameters = JsonValue::parse(gText);
      gQuery = startQuery(*parameters, gRemoteSource);
    }
    gQuery->run(out.beginObject().key("value"));
  } catch (const Error& error) {
    out = {};
    out.beginObject().key("error").beginObject().field("code", error.code);
    out.field("message", error.message).field("offset", error.offset).endObject();
  }
  gQuery.reset();
  return out.endObject().take();
}

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE char* textRoom(size_t sizeBytes) {
  gText.resize(sizeBytes);
  return gText.data();
}

// The size of the reply, which then lies in `textRoom`. Zero where the query has paused.
EMSCRIPTEN_KEEPALIVE size_t run() {
  try {
    gText = runToReply();
    return gText.size();
  } catch (const Paused&) {
    return 0;
  }
}
}

}  // namespace tracelane::sql
