// The engine's end of a query. SQLite runs in the module of wasm/sql, and
// js/engine/worker/sql-host.ts carries the messages between the two.

#include <emscripten/bind.h>

#include "core/sql/query.h"

namespace tracelane::sql {
namespace {

using emscripten::val;

// That of the query whose turn it is.
Source* gSource = nullptr;
std::string gRequest;
std::string_view gResponse;

class RemoteQuery final : public Query {
 public:
  explicit RemoteQuery(Source& source) : source_(&source) {}

  // The answer may be large, and memory never shrinks, so it goes around this module.
  void run(JsonWriter&) override {
    gSource = source_;
    if (!val::module_property("runQuery")().as<bool>()) throw Paused{};
  }

 private:
  Source* source_;
};

// Addresses are doubles, since JavaScript would see one past 2 GiB as negative.
double addressOf(const char* bytes) { return reinterpret_cast<uintptr_t>(bytes); }

double sqlRequestRoom(size_t sizeBytes) {
  try {
    gRequest.resize(sizeBytes);
  } catch (const std::bad_alloc&) {
    return 0;
  }
  return addressOf(gRequest.data());
}

size_t sqlAnswer() { return (gResponse = gSource->answer(gRequest)).size(); }

double sqlResponseAddress() { return addressOf(gResponse.data()); }

}  // namespace

std::unique_ptr<Query> startQuery(const JsonValue&, Source& source) {
  return std::make_unique<RemoteQuery>(source);
}

EMSCRIPTEN_BINDINGS(sql) {
  emscripten::function("sqlRequestRoom", sqlRequestRoom);
  emscripten::function("sqlAnswer", sqlAnswer);
  emscripten::function("sqlResponseAddress", sqlResponseAddress);
}

}  // namespace tracelane::sql
