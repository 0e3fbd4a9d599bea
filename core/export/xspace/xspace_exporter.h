#pragma once

#include "core/export/exporter.h"
#include "core/export/selected_events.h"

namespace tracelane {

// An XSpace whose lines all count from the trace's origin.
std::unique_ptr<Exporter> xspaceExporter(const Trace& trace, const ExportRequest& request);

}  // namespace tracelane
