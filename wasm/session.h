#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/export/exporter.h"
#include "core/import/load/loader.h"
#include "core/query/viewport.h"

namespace tracelane {

// The state of one trace between calls from JavaScript.
struct Session {
  // Throws until a load has finished.
  Trace& trace();

  // The session's one T, made from the trace on first use.
  template <class T>
  T& attached() {
    static const char kKey = 0;
    std::shared_ptr<void>& slot = attachments[&kKey];
    if (!slot) slot = std::make_shared<T>(trace());
    return *static_cast<T*>(slot.get());
  }

  std::optional<Loader> loader;
  // Of the file being fed.
  ByteSink* sink = nullptr;
  LoadedTrace loaded;
  std::map<const void*, std::shared_ptr<void>> attachments;

  Viewport viewport;
  std::vector<bool> nameWasSent;

  std::map<uint32_t, std::unique_ptr<Exporter>> exports;
  uint32_t lastExportHandle = 0;
  std::string output;
  std::string lastReply;
};

}  // namespace tracelane
