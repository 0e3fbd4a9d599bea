// "exportStart" gives a handle, "exportNext" its pieces, and "exportClose" frees it.

#include <utility>

#include "core/export/event_table.h"
#include "core/export/json_exporter.h"
#include "core/export/plugin_trace.h"
#include "core/export/xspace/xspace_exporter.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"

namespace tracelane::rpc {
namespace {

PluginEventKey readEventKey(const JsonValue& parameters) {
  PluginEventKey key{requiredText(parameters, "name"),
                     fromMillis(requiredNumber(parameters, "startMs")),
                     fromMillis(requiredNumber(parameters, "durationMs"))};
  if (const auto id = optionalIndex(parameters, "id")) key.id = *id;
  return key;
}

std::unique_ptr<Exporter> createExporter(Session& session, const JsonValue& parameters) {
  const std::string format = optionalText(parameters, "format").value_or("json");
  const ExportRequest request{readScope(parameters), optionalNumber(parameters, "resolution")};
  RunModel& model = session.run().model;
  // Derived tracks exist once they have been asked for.
  if (request.scope.derived) model.addTracks();

  if (format == "json") return jsonExporter(session.trace(), request);
  if (format == "xspace") return xspaceExporter(session.trace(), request);
  // The rows, from which js/engine/export/parquet.ts makes the file.
  if (format == "parquet") return eventTableExporter(model, request);

  // What js/routes/trace-data.ts asks for.
  if (format == "plugin-whole") return pluginWholeTrace(model);
  if (format == "plugin-window")
    return pluginWindow(model, request.scope.range, request.resolution);
  if (format == "plugin-search") return pluginSearch(model, requiredText(parameters, "prefix"));
  if (format == "plugin-detail") return pluginDetail(model, readEventKey(parameters));

  throw invalidArgument("There is no export format \"" + format +
                        "\". Use json, xspace or parquet.");
}

void exportStart(Session& session, const JsonValue& parameters, Reply& out) {
  auto exporter = withSteadyClocks(session.trace(), createExporter(session, parameters));
  session.exports[++session.lastExportHandle] = std::move(exporter);
  out.value(session.lastExportHandle);
}

void exportNext(Session& session, const JsonValue& parameters, Reply& out) {
  const auto found = session.exports.find(requiredIndex(parameters, "handle"));
  if (found == session.exports.end()) throw invalidArgument("That export is closed.");
  const std::string& piece = session.exportPiece = found->second->next();
  out.beginObject().endObject();
  out.attach("bytes", std::span(reinterpret_cast<const uint8_t*>(piece.data()), piece.size()));
}

void exportClose(Session& session, const JsonValue& parameters, Reply&) {
  session.exports.erase(requiredIndex(parameters, "handle"));
}

}  // namespace

std::vector<Call> exportCalls() {
  return {
      {"exportStart", exportStart, Pace::kSliced},
      {"exportNext", exportNext},
      {"exportClose", exportClose},
  };
}

}  // namespace tracelane::rpc
