// core/rpc/endpoint.h for Python, which tracelane/_engine.pyi describes. The core has one thread,
// so every call keeps the interpreter's lock.

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <array>
#include <cstring>

#include "core/rpc/endpoint.h"

namespace tracelane {
namespace {

namespace nb = nanobind;

// In the order of `rpc::Buffer::Items`.
constexpr std::array kArrayNames = {"Uint8Array", "Uint32Array", "Float32Array", "Float64Array"};

nb::object call(rpc::Endpoint& endpoint, rpc::Ticket ticket, std::string_view name,
                std::string_view parametersJson) {
  const rpc::Answer& answer = endpoint.call(ticket, name, parametersJson);
  if (answer.isPaused()) return nb::none();
  nb::list buffers;
  for (const rpc::Buffer& buffer : answer.buffers) {
    const auto copy = [](auto items) { return nb::bytes(items.data(), items.size_bytes()); };
    buffers.append(nb::make_tuple(buffer.path, kArrayNames[buffer.items.index()],
                                  std::visit(copy, buffer.items)));
  }
  return nb::make_tuple(nb::bytes(answer.json.data(), answer.json.size()), buffers);
}

nb::bytes push(rpc::Endpoint& endpoint, const nb::bytes& chunk) {
  char* const room = endpoint.reserve(chunk.size());
  if (room != nullptr) std::memcpy(room, chunk.data(), chunk.size());
  const std::string reply = endpoint.push(room != nullptr ? chunk.size() : 0);
  return nb::bytes(reply.data(), reply.size());
}

}  // namespace
}  // namespace tracelane

NB_MODULE(_engine, module) {
  using tracelane::rpc::Endpoint;
  // A trace may well be open when the interpreter ends.
  nanobind::set_leak_warnings(false);
  nanobind::class_<Endpoint>(module, "Endpoint")
      .def("__init__", [](Endpoint* place) { new (place) Endpoint(Endpoint::Options{}); })
      .def("call", tracelane::call)
      .def("cancel", &Endpoint::cancel)
      .def("push", tracelane::push);
}
