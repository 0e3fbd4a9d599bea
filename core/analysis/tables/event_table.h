#pragma once

#include <span>

#include "core/model/run_model.h"
#include "core/store/name_index.h"
#include "core/tables/table.h"

namespace tracelane {

// A column of the table `events`, for readers that bring their own events.
struct EventColumn {
  std::string_view id;
  std::string_view label;
  Unit unit;
  Cell (*read)(RunModel& model, const TrackEvent& row);
  bool isDetail = false;
  // Does the long work that `read` needs for a host. It may pause.
  void (*prepare)(RunModel& model, HostId host) = nullptr;
};

std::span<const EventColumn> eventColumns();

// Null for an event outside all steps.
const Step* stepOf(RunModel& model, const TrackEvent& row);

}  // namespace tracelane
