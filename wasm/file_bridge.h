#pragma once

#include "core/input/random_file.h"

namespace tracelane {

// A RandomFileOpener whose files are the worker's.
std::unique_ptr<RandomFile> openWorkerFile(bool mayBeInPlace);

}  // namespace tracelane
