#pragma once

#include "core/derive/derived.h"
#include "core/export/exporter.h"
#include "core/export/selected_events.h"

namespace tracelane {

// One row per event, for a writer of tables. Each piece is a JSON document with some of one track's
// events, which js/engine/export/parquet.ts describes.
std::unique_ptr<Exporter> eventTableExporter(Derived& derived, const ExportRequest& request);

}  // namespace tracelane
