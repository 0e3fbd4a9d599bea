#pragma once

#include "core/export/exporter.h"
#include "core/export/selected_events.h"

namespace tracelane {

// Chrome trace JSON, with exact times that count from the trace's origin.
std::unique_ptr<Exporter> jsonExporter(const Trace& trace, const ExportRequest& request);

}  // namespace tracelane
