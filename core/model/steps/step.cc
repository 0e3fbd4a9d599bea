#include "core/model/steps/step.h"

#include <algorithm>

#include "core/base/names.h"
#include "core/base/numbers.h"

namespace tracelane {

StringId kindInName(Trace& trace, std::string_view name) {
  const std::string stem = nameStem(name);
  return parseInteger(name) || means(stem, Meaning::kPlainStep) ? kEmptyString
                                                                : trace.strings.intern(stem);
}

bool Step::isCalled(std::string_view text) const {
  return name == text || (number && number == parseInteger(text));
}

bool HostSteps::isHome(TrackId track) const {
  return std::find(homeTracks.begin(), homeTracks.end(), track) != homeTracks.end();
}

StepIndex HostSteps::lastStartedBy(Picos time) const {
  const auto after = std::partition_point(
      steps.begin(), steps.end(), [time](const Step& step) { return step.span.start <= time; });
  return static_cast<StepIndex>(after - steps.begin()) - 1;
}

StepIndex HostSteps::around(const Event& event) const {
  const StepIndex index = lastStartedBy(event.start);
  if (index == kNoStep) return kNoStep;
  const TimeRange span = steps[index].span;
  // A long event that merely starts here, such as the training loop's own frame, is in no step.
  const bool inside =
      event.end() <= span.end || (event.start < span.end && event.duration < span.duration());
  return inside ? index : kNoStep;
}

}  // namespace tracelane
