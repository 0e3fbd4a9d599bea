// The export formats that js/routes/trace-data.ts asks for.

#include "core/export/plugin_trace.h"
#include "core/rpc/open_run.h"
#include "wasm/calls.h"
#include "wasm/conversions.h"

namespace tracelane {
namespace {

RunModel& modelOf(Session& session) { return session.attached<OpenRun>().model; }

const ExportFormat kWhole("plugin-whole",
                          [](Session& session, const ExportRequest&, const JsonValue&) {
                            return pluginWholeTrace(modelOf(session));
                          });

const ExportFormat kWindow("plugin-window", [](Session& session, const ExportRequest& request,
                                               const JsonValue&) {
  return pluginWindow(modelOf(session), request.scope.range, request.resolution);
});

const ExportFormat kSearch("plugin-search", [](Session& session, const ExportRequest&,
                                               const JsonValue& parameters) {
  return pluginSearch(modelOf(session), requiredText(parameters, "prefix"));
});

const ExportFormat kDetail("plugin-detail", [](Session& session, const ExportRequest&,
                                               const JsonValue& parameters) {
  PluginEventKey key{requiredText(parameters, "name"),
                     fromMillis(requiredNumber(parameters, "startMs")),
                     fromMillis(requiredNumber(parameters, "durationMs"))};
  if (!parameters["id"].isNull()) key.id = requiredIndex(parameters, "id");
  return pluginDetail(modelOf(session), key);
});

}  // namespace
}  // namespace tracelane
