#include <utility>

#include "core/export/json_exporter.h"
#include "wasm/calls.h"
#include "wasm/conversions.h"

namespace tracelane {
namespace {

const ExportFormat kJson("json",
                         [](Session& session, const ExportRequest& request, const JsonValue&) {
                           return jsonExporter(session.trace(), request);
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
  if (const auto deriveTracks = request.scope.derived ? Call::find("tracks") : nullptr) {
    JsonWriter unused;
    deriveTracks(session, {}, unused);
  }
  std::unique_ptr<Exporter> exporter = create(session, request, parameters);
  if (parameters["gzip"].isTrue()) exporter = gzipped(std::move(exporter));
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
