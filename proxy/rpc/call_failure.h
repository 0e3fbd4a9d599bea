#pragma once

#include <string>
#include <string_view>

#include "proxy/base/failure.h"
#include "proxy/rpc/address.h"

namespace tracelane {

// Explains a gRPC status. `reached` tells whether the server was connected when the call began.
Failure callFailure(const Address& address, std::string_view method, bool reached, int statusCode,
                    const std::string& statusMessage);

Failure cancelledFailure();

// Throws the error that a ProfileAnalysis reply carries under an OK status, if any.
void checkAnalysisError(const std::string& errorMessage);

}  // namespace tracelane
