#pragma once

// The replies to the profile plugin's trace requests. They hold derived tracks too.

#include <memory>
#include <optional>
#include <string_view>

#include "core/export/exporter.h"
#include "core/model/run_model.h"

namespace tracelane {

// `trace_viewer`: every event.
std::unique_ptr<Exporter> pluginWholeTrace(RunModel& model);

// `trace_viewer@`: the events that meet a window. A resolution thins them as in `ExportRequest`.
std::unique_ptr<Exporter> pluginWindow(RunModel& model, TimeRange window,
                                       std::optional<double> resolution);

// `trace_viewer@`: every event whose name starts with the text.
std::unique_ptr<Exporter> pluginSearch(RunModel& model, std::string_view prefix);

struct PluginEventKey {
  std::string_view name;
  Picos start = 0;
  Picos duration = 0;
  // Chooses among events that are alike.
  std::optional<EventId> id;
};

// `trace_viewer@`: one event. Throws where there is none like it.
std::unique_ptr<Exporter> pluginDetail(RunModel& model, const PluginEventKey& key);

}  // namespace tracelane
