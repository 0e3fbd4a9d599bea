#pragma once

#include <optional>
#include <string>

#include "core/model/run_model.h"

namespace tracelane {

// What lies around an event or, for work on a device, around its launch. Each is the innermost.
struct CallSite {
  std::optional<EventRef> op;
  std::optional<EventRef> annotation;
  // A Python frame outside the libraries. It may be the event itself.
  std::optional<EventRef> userFrame;
};

CallSite callSiteOf(RunModel& model, EventId id);

// A sentence about the first op of a step whose input shapes an ordinary step does not have. Empty
// where there is none.
std::string describeNewShapes(RunModel& model, const Step& step, const Step& ordinary);

}  // namespace tracelane
