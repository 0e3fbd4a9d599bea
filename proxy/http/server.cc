#include "proxy/http/server.h"

#include <httplib.h>

#include <fstream>
#include <utility>

namespace tracelane {
namespace {

using httplib::Request;
using httplib::Response;
using Routing = httplib::Server::HandlerResponse;

constexpr size_t kThreads = 24;
constexpr size_t kFileChunkBytes = size_t{1} << 20U;

void sendFile(const SavedFile& saved, Response& response) {
  auto file = std::make_shared<std::ifstream>(saved.path, std::ios::binary);
  if (!*file) throw Failure("not-found", saved.path + " is no longer there.");
  if (saved.sizeBytes == 0) return;
  response.set_content_provider(saved.sizeBytes, "application/octet-stream",
                                [file](size_t /*offset*/, size_t length, httplib::DataSink& sink) {
                                  std::string chunk(std::min(length, kFileChunkBytes), '\0');
                                  file->read(chunk.data(),
                                             static_cast<std::streamsize>(chunk.size()));
                                  return file->good() && sink.write(chunk.data(), chunk.size());
                                });
}

void send(ApiResponse answer, Response& response) {
  response.status = answer.status;
  if (answer.file) return sendFile(*answer.file, response);
  if (answer.toolFormat) response.set_header("Tracelane-Format", *answer.toolFormat);
  response.set_header("Content-Type",
                      answer.toolFormat ? "application/octet-stream" : "application/json");
  response.body = std::move(answer.body);
}

Routing admit(const Guard& guard, const Request& request, Response& response) {
  // No answer is served in parts, and the library does not check ranges against the content.
  const_cast<Request&>(request).ranges.clear();
  try {
    guard.check(request.method, [&](const char* name) { return request.get_header_value(name); });
  } catch (const Failure& failure) {
    send(failureResponse(failure), response);
    return Routing::Handled;
  }
  if (request.method != "OPTIONS") return Routing::Unhandled;
  response.status = 204;
  response.set_header("Access-Control-Allow-Headers", "Authorization, Content-Type");
  response.set_header("Access-Control-Allow-Methods", "GET, POST");
  return Routing::Handled;
}

}  // namespace

HttpServer::HttpServer(const std::string& host, int port, const Guard& guard, Api& api)
    : server_(std::make_unique<httplib::Server>()), port_(port) {
  server_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  // An idle connection would hold a thread, and the unread body of a refused request with it.
  server_->set_keep_alive_max_count(1);
  // The default, SO_REUSEPORT, would let two proxies share a port unnoticed.
  server_->set_socket_options([](socket_t socket) {
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
  });
  // Any origin may read its answer, which without the token is a refusal.
  server_->set_default_headers({{"Access-Control-Allow-Origin", "*"},
                                {"Access-Control-Expose-Headers", "Tracelane-Format"},
                                {"Cache-Control", "no-store"},
                                {"X-Content-Type-Options", "nosniff"}});
  server_->set_pre_routing_handler([&guard](const Request& request, Response& response) {
    return admit(guard, request, response);
  });
  const httplib::Server::Handler handler = [&api](const Request& request, Response& response) {
    try {
      send(api.answer(request.method, request.path, request.body), response);
    } catch (const Failure& failure) {
      send(failureResponse(failure), response);
    } catch (const std::exception& exception) {
      send(failureResponse({"internal", exception.what()}), response);
    }
  };
  server_->Get(".*", handler).Post(".*", handler);

  if (port == 0) port_ = server_->bind_to_any_port(host);
  if (port == 0 ? port_ < 0 : !server_->bind_to_port(host, port)) {
    throw Failure("listen-failed", "Cannot listen on " + host + ":" + std::to_string(port) + ".",
                  "Choose another --port, or 0 for any free one.");
  }
  thread_ = std::thread([this] { server_->listen_after_bind(); });
  // Until then, a stop would be missed.
  while (!server_->is_running()) std::this_thread::yield();
}

HttpServer::~HttpServer() {
  server_->stop();
  thread_.join();
}

}  // namespace tracelane
