#pragma once

#include "core/export/exporter.h"
#include "core/export/selected_events.h"
#include "core/model/run_model.h"

namespace tracelane {

// One row per event, for a writer of tables. Each piece is a group of rows that stands alone, of a
// few megabytes. js/engine/export/event-group.ts describes its bytes.
std::unique_ptr<Exporter> eventTableExporter(RunModel& model, const ExportRequest& request);

}  // namespace tracelane
