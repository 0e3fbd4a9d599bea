#pragma once

#include <filesystem>

#include "proxy/base/bytes.h"

namespace tracelane {

// With both, `path` appears whole or not at all, and a file already there is never replaced.
void writeNewFile(const std::filesystem::path& path, const Pieces& content);
void moveToNewFile(const std::filesystem::path& source, const std::filesystem::path& path);

}  // namespace tracelane
