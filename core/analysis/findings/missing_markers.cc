#include "core/analysis/findings/finding_context.h"
#include "core/base/wording.h"

namespace tracelane {

void findMissingMarkers(FindingContext& context) {
  const Step* example = context.typical.example;
  if (example != nullptr && !example->inferred) return;
  Finding& finding = context.add(example == nullptr ? "no-steps" : "steps-inferred", example);
  finding.weight = Finding::Weight::kFact;
  finding.advice = kStepMarkerAdvice;
  if (example == nullptr) {
    finding.summary = "The profile has no step markers, and nothing in it repeats regularly.";
    return;
  }
  finding.summary =
      sentence("The profile has no step markers, so {} steps are inferred from the repeats of {}.",
               {std::to_string(context.typical.steps.size()),
                quotedName(context.trace.name(context.trace.event(example->event)))});
  finding.figures = {Figure::count("Inferred steps", context.typical.steps.size())};
  finding.events = {example->event};
}

}  // namespace tracelane
