#include <utility>

#include "core/export/event_table.h"
#include "core/export/json_exporter.h"
#include "core/export/xspace/xspace_exporter.h"
#include "core/rpc/open_run.h"
#include "wasm/calls.h"
#include "wasm/conversions.h"

namespace tracelane {
namespace {

const ExportFormat kJson("json",
                         [](Session& session, const ExportRequest& request, const JsonValue&) {
                           return jsonExporter(session.trace(), request);
                         });

const ExportFormat kXSpace("xspace",
                           [](Session& session, const ExportRequest& request, const JsonValue&) {
                             return xspaceExporter(session.trace(), request);
                           });

// The rows, from which js/engine/export/parquet.ts makes the file.
const ExportFormat kParquet("parquet",
                            [](Session& session, const ExportRequest& request, const JsonValue&) {
                              return eventTableExporter(session.attached<OpenRun>().model, request);
                            });

const Call kStart("exportStart", [](Session& session, const JsonValue& parameters,
                                    JsonWriter& out) {
  const std::string format =
      parameters["format"].isNull() ? "json" : requiredText(parameters, "format");
  const auto create = ExportFormat::find(format);
  if (create == nullptr) {
    throw invalidArgument("There is no export format \"" + format +
                          "\". Use json, xspace or parquet.");
  }
  const ExportRequest request{readScope(parameters), optionalNumber(parameters, "resolution")};
  // Derived tracks exist once they have been asked for.
  if (request.scope.derived) session.attached<OpenRun>().model.addTracks();
  auto exporter = withSteadyClocks(session.trace(), create(session, request, parameters));
  session.exports[++session.lastExportHandle] = std::move(exporter);
  out.value(session.lastExportHandle);
});

const Call kNext("exportNext", [](Session& session, const JsonValue& parameters, JsonWriter& out) {
  const auto found = session.exports.find(requiredIndex(parameters, "handle"));
  if (found == session.exports.end()) throw invalidArgument("That export is closed.");
  session.output = found->second->next();
  out.value(!session.output.empty());
});

const Call kClose("exportClose", [](Session& session, const JsonValue& parameters, JsonWriter&) {
  session.exports.erase(requiredIndex(parameters, "handle"));
});

}  // namespace
}  // namespace tracelane
