#pragma once

// A whole load as an image, for the cache. `key` says what was loaded, and must be the same for
// both.

#include <memory>
#include <string_view>

#include "core/import/image/store_image.h"
#include "core/import/load/loader.h"

namespace tracelane {

// It must be made before a host moves or a track is added.
ImageWriter traceImageWriter(LoadedTrace& loaded, std::string_view key);

// It takes the bytes of `file` until it wants no more, and then sets `loaded` if they were sound.
std::unique_ptr<ByteSink> traceImageReader(LoadedTrace& loaded, std::string_view key,
                                           ImageFile& file);

}  // namespace tracelane
