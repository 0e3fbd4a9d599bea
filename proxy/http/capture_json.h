#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "proxy/capture/capture.h"
#include "proxy/rpc/target_policy.h"

namespace tracelane {

CaptureOptions readCaptureOptions(const std::string& body, const TargetPolicy& targets);
nlohmann::json captureJson(const Capture& capture);
nlohmann::json failureJson(const Failure& failure);

}  // namespace tracelane
