#pragma once

#include "core/import/image/image_pages.h"

namespace tracelane {

SpillFile& workerSpillFile();
ImageFile& workerImageFile();

}  // namespace tracelane
