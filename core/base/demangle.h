#pragma once

#include <string>

namespace tracelane {

// A C++ name as its author wrote it. One that is not mangled comes back as it is.
std::string demangled(const std::string& name);

}  // namespace tracelane
