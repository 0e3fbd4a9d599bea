#pragma once

#include "core/export/exporter.h"
#include "core/export/selected_events.h"
#include "core/model/run_model.h"

namespace tracelane {

// One row per event, for a writer of tables. Each piece is a JSON document with some of one track's
// events, which js/engine/export/parquet.ts describes.
std::unique_ptr<Exporter> eventTableExporter(RunModel& model, const ExportRequest& request);

}  // namespace tracelane
