#pragma once

// The wrappings in which people pass profiles around.

#include <string>
#include <vector>

#include "tests/core/support/load.h"

namespace tracelane {

std::string gzip(std::string_view bytes);
std::string tar(const std::vector<TestFile>& files);

// kStreamed gives each entry's sizes only after its data, as a zip that was written to a pipe does.
enum class ZipStyle { kStored, kDeflated, kStreamed };
std::string zip(const std::vector<TestFile>& files, ZipStyle style = ZipStyle::kDeflated);

}  // namespace tracelane
