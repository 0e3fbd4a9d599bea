#pragma once

#include <memory>
#include <string>
#include <thread>

#include "proxy/http/api.h"
#include "proxy/http/guard.h"

namespace httplib {
class Server;
}

namespace tracelane {

// Puts the guard and the API on a socket, for as long as it lives.
class HttpServer {
 public:
  HttpServer(const std::string& host, int port, const Guard& guard, Api& api);
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  [[nodiscard]] int port() const { return port_; }

 private:
  std::unique_ptr<httplib::Server> server_;
  int port_;
  std::thread thread_;
};

}  // namespace tracelane
