// The Embind surface, which module.d.ts describes.

#include <emscripten/bind.h>

#include "core/rpc/endpoint.h"
#include "wasm/file_bridge.h"
#include "wasm/memory.h"
#include "wasm/page_bridge.h"

namespace tracelane {
namespace {

using emscripten::val;

class Binding {
 public:
  // Bytes, since Embind turns a long string into text far more slowly than a TextDecoder does.
  val call(rpc::Ticket ticket, const std::string& name, const std::string& parametersJson) {
    answer_ = &endpoint_.call(ticket, name, parametersJson);
    const auto* bytes = reinterpret_cast<const uint8_t*>(answer_->json.data());
    return val(emscripten::typed_memory_view(answer_->json.size(), bytes));
  }

  [[nodiscard]] val buffers() const {
    val byPath = val::object();
    for (const rpc::Buffer& buffer : answer_->buffers) {
      const auto add = [&](auto items) {
        byPath.set(buffer.path, emscripten::typed_memory_view(items.size(), items.data()));
      };
      std::visit(add, buffer.items);
    }
    return byPath;
  }

  void cancel(rpc::Ticket ticket) { endpoint_.cancel(ticket); }

  // A double, since JavaScript would see a pointer past 2 GiB as negative.
  double reserve(size_t sizeBytes) {
    return reinterpret_cast<uintptr_t>(endpoint_.reserve(sizeBytes));
  }

  std::string push(size_t sizeBytes) { return endpoint_.push(sizeBytes); }

 private:
  rpc::Endpoint endpoint_{{.limitMemory = limitMemory,
                           .openRandomFile = openWorkerFile,
                           .spillFile = &workerSpillFile(),
                           .imageFile = &workerImageFile()}};
  const rpc::Answer* answer_ = nullptr;
};

}  // namespace

EMSCRIPTEN_BINDINGS(endpoint) {
  emscripten::class_<Binding>("Endpoint")
      .constructor()
      .function("call", &Binding::call)
      .function("buffers", &Binding::buffers)
      .function("cancel", &Binding::cancel)
      .function("reserve", &Binding::reserve)
      .function("push", &Binding::push);
}

}  // namespace tracelane
