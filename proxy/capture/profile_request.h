#pragma once

#include <string>

#include "proto/profiler_service.pb.h"
#include "proxy/capture/options.h"

namespace tracelane {

// A request that servers of every age understand. Those that do not return the profile write it
// to <root>/<session>/<hostName>.xplane.pb.
tensorflow::ProfileRequest profileRequest(const CaptureOptions& options, const std::string& root,
                                          const std::string& session, const std::string& hostName);

}  // namespace tracelane
