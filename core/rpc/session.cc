#include "core/rpc/session.h"

#include "core/rpc/open_run.h"

namespace tracelane::rpc {

Trace& Session::trace() {
  if (!loaded.trace) throw invalidArgument("No trace is loaded.");
  return *loaded.trace;
}

Loader& Session::load() {
  if (!loader) throw invalidArgument("No load is in progress.");
  return *loader;
}

OpenRun& Session::run() {
  if (!openRun) openRun = std::make_shared<OpenRun>(trace());
  return *openRun;
}

}  // namespace tracelane::rpc
