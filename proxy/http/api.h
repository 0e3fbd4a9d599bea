#pragma once

#include <optional>
#include <string>

#include "proxy/capture/registry.h"
#include "proxy/http/queries.h"
#include "proxy/rpc/target_policy.h"

namespace tracelane {

// JSON, unless it is a file or a tool's data.
struct ApiResponse {
  int status = 200;
  std::string body;
  std::optional<SavedFile> file;
  std::optional<std::string> toolFormat;
};

ApiResponse failureResponse(const Failure& failure);

// The routes under /v1. Their shapes are those of js/capture/types.ts.
class Api {
 public:
  Api(const Logdir& logdir, const TargetPolicy& targets, Registry& registry)
      : logdir_(logdir), targets_(targets), registry_(registry), queries_(logdir, targets) {}

  ApiResponse answer(const std::string& method, const std::string& path, const std::string& body);
  void close() { queries_.close(); }

 private:
  [[nodiscard]] ApiResponse info() const;
  [[nodiscard]] ApiResponse listCaptures() const;

  const Logdir& logdir_;
  const TargetPolicy& targets_;
  Registry& registry_;
  Queries queries_;
};

}  // namespace tracelane
