// The Embind surface, which module.d.ts describes.

#include "wasm/session.h"

#include <emscripten/bind.h>

#include <stdexcept>

#include "wasm/calls.h"
#include "wasm/memory.h"

namespace tracelane {
namespace {

using emscripten::val;

std::string errorReply(const Error& error) {
  JsonWriter out;
  out.beginObject()
      .key("error")
      .beginObject()
      .field("code", error.code)
      .field("message", error.message);
  out.key("file");
  error.file.empty() ? out.null() : out.value(error.file);
  return out.field("offset", error.offset).endObject().endObject().take();
}

void abandonLoad(Session& session) {
  session.sink = nullptr;
  session.loader.reset();
}

template <class Work>
std::string reply(Session& session, Work work) {
  try {
    JsonWriter out;
    const size_t emptySize = out.beginObject().key("value").sizeBytes();
    work(out);
    if (out.sizeBytes() == emptySize) out.null();
    return out.endObject().take();
  } catch (const Error& error) {
    return errorReply(error);
  } catch (const std::bad_alloc&) {
    abandonLoad(session);
  } catch (const std::length_error&) {
    abandonLoad(session);
  }
  return errorReply(outOfMemory());
}

val viewOf(const std::string& bytes) {
  return val(
      emscripten::typed_memory_view(bytes.size(), reinterpret_cast<const uint8_t*>(bytes.data())));
}

// Bytes, since Embind turns a long string into text far more slowly than a TextDecoder does.
val call(Session& session, const std::string& name, const std::string& parametersJson) {
  std::string().swap(session.lastReply);
  session.lastReply = reply(session, [&](JsonWriter& out) {
    const auto function = Call::find(name);
    const auto parameters = JsonValue::parse(parametersJson);
    if (function == nullptr) throw invalidArgument("The engine has no operation \"" + name + "\".");
    if (!parameters) throw invalidArgument("The parameters are not JSON.");
    function(session, *parameters, out);
  });
  return viewOf(session.lastReply);
}

// A double, since JavaScript would see a pointer past 2 GiB as negative.
double inputBuffer(Session& session, size_t sizeBytes) {
  try {
    if (session.sink == nullptr) return 0;
    return reinterpret_cast<uintptr_t>(session.sink->reserve(sizeBytes));
  } catch (const std::exception&) {
    abandonLoad(session);
    return 0;
  }
}

std::string push(Session& session, size_t sizeBytes) {
  return reply(session, [&](JsonWriter& out) {
    // Only a failed allocation takes the sink away.
    if (session.sink == nullptr) throw std::bad_alloc();
    session.sink->commit(sizeBytes);
    out.value(session.sink->wantsMore());
  });
}

template <class T>
void setColumn(val& object, const char* name, const std::vector<T>& column,
               size_t size = SIZE_MAX) {
  object.set(name, emscripten::typed_memory_view(std::min(size, column.size()), column.data()));
}

val withRows(const ViewRows& source) {
  val rows = val::object();
  setColumn(rows, "track", source.track);
  setColumn(rows, "row", source.row);
  setColumn(rows, "first", source.first);
  setColumn(rows, "edgeMs", source.edgeMs);
  val owner = val::object();
  owner.set("rows", rows);
  return owner;
}

val viewArrays(Session& session) {
  const ViewSlices& from = session.viewport.slices;
  val slices = withRows(from.rows);
  setColumn(slices, "id", from.id, from.size);
  setColumn(slices, "name", from.name, from.size);
  setColumn(slices, "startMs", from.startMs, from.size);
  setColumn(slices, "durationMs", from.durationMs, from.size);
  setColumn(slices, "count", from.count, from.size);
  setColumn(slices, "busy", from.busy, from.size);

  const ViewCounters& samples = session.viewport.counters;
  val counters = withRows(samples.rows);
  setColumn(counters, "id", samples.id);
  setColumn(counters, "timeMs", samples.timeMs);
  setColumn(counters, "min", samples.min);
  setColumn(counters, "max", samples.max);
  setColumn(counters, "last", samples.last);

  val view = val::object();
  view.set("slices", slices);
  view.set("counters", counters);
  return view;
}

val outputBytes(Session& session) { return viewOf(session.output); }

}  // namespace

Trace& Session::trace() {
  if (!loaded.trace) throw invalidArgument("No trace is loaded.");
  return *loaded.trace;
}

EMSCRIPTEN_BINDINGS(session) {
  emscripten::class_<Session>("Session")
      .constructor()
      .function("call", &call)
      .function("inputBuffer", &inputBuffer)
      .function("push", &push)
      .function("viewArrays", &viewArrays)
      .function("outputBytes", &outputBytes);
}

}  // namespace tracelane
