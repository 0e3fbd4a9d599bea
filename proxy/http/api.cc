#include "proxy/http/api.h"

#include <map>
#include <nlohmann/json.hpp>

#include "proxy/base/text.h"
#include "proxy/http/capture_json.h"
#include "proxy/http/fields.h"

namespace tracelane {
namespace {

ApiResponse jsonResponse(const Json& value, int status = 200) {
  return {status, value.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

// `path` is what follows /v1/captures/ID/.
std::optional<ApiResponse> answerCapture(Capture& capture, const std::string& method,
                                         const std::vector<std::string_view>& path) {
  if (method == "GET" && path.size() == 3 && path[0] == "files") {
    // Only what the capture saved is served, so no path is ever built from a request.
    for (const HostStatus& host : capture.status().hosts) {
      for (const SavedFile& file : host.files) {
        if (file.run == path[1] && file.name == path[2]) return ApiResponse{.file = file};
      }
    }
    return std::nullopt;
  }
  const std::string_view action = method == "POST" && path.size() == 1 ? path[0] : "";
  if (action == "stop") {
    capture.stop();
  } else if (action == "cancel") {
    capture.cancel();
  } else if (action == "snapshot") {
    capture.snapshot();
  } else if (method != "GET" || !path.empty()) {
    return std::nullopt;
  }
  return jsonResponse(captureJson(capture));
}

}  // namespace

ApiResponse failureResponse(const Failure& failure) {
  static const std::map<std::string, int> kStatusByCode = {
      {"invalid-argument", 400},  {"bad-name", 400},           {"unauthorized", 401},
      {"forbidden", 403},         {"target-not-allowed", 403}, {"not-found", 404},
      {"request-too-large", 413}, {"too-many", 429},           {"internal", 500},
      {"write-failed", 500},      {"unimplemented", 501},      {"closed", 503}};
  constexpr int kBadGateway = 502;
  const auto status = kStatusByCode.find(failure.code());
  return jsonResponse({{"error", failureJson(failure)}},
                      status == kStatusByCode.end() ? kBadGateway : status->second);
}

ApiResponse Api::answer(const std::string& method, const std::string& path,
                        const std::string& body) {
  const std::string route = method + " " + path;
  if (route == "GET /v1/info") return info();
  if (route == "GET /v1/captures") return listCaptures();
  if (route == "POST /v1/captures") {
    return jsonResponse(captureJson(*registry_.start(readCaptureOptions(body, targets_))), 201);
  }
  if (route == "POST /v1/monitor") return jsonResponse(queries_.monitor(body));
  if (route == "POST /v1/sessions") return jsonResponse(queries_.sessions(body));
  if (route == "POST /v1/tool-data") {
    ToolData data = queries_.toolData(body);
    return {.body = std::move(data.bytes), .toolFormat = data.format};
  }

  constexpr std::string_view kCapturePrefix = "/v1/captures/";
  if (path.starts_with(kCapturePrefix)) {
    const auto parts = split(std::string_view(path).substr(kCapturePrefix.size()), '/');
    const auto capture = registry_.find(std::string(parts[0]));
    if (auto response = answerCapture(*capture, method, {parts.begin() + 1, parts.end()})) {
      return *response;
    }
  }
  throw Failure("not-found", "Nothing answers " + inQuotes(route) + ".");
}

ApiResponse Api::info() const {
  Json targets = Json::array();
  for (const Address& address : targets_.allowed()) targets.push_back(address.text());
  return jsonResponse({{"logdir", logdir_.root()}, {"allowedTargets", targets}});
}

ApiResponse Api::listCaptures() const {
  Json captures = Json::array();
  for (const auto& capture : registry_.all()) captures.push_back(captureJson(*capture));
  return jsonResponse(captures);
}

}  // namespace tracelane
