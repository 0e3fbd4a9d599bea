#include "core/analysis/findings/inquiry.h"
#include "core/analysis/wording.h"

namespace tracelane {

void findMissingMarkers(Inquiry& inquiry) {
  const Step* example = inquiry.typical.example;
  if (example != nullptr && !example->inferred) return;
  Finding& finding = inquiry.add(example == nullptr ? "no-steps" : "steps-inferred", example);
  finding.weight = Finding::Weight::kFact;
  finding.advice = kStepMarkerAdvice;
  if (example == nullptr) {
    finding.summary = "The profile has no step markers, and nothing in it repeats regularly.";
    return;
  }
  finding.summary =
      sentence("The profile has no step markers, so {} steps are inferred from the repeats of {}.",
               {std::to_string(inquiry.typical.steps.size()),
                quotedName(inquiry.trace.name(inquiry.trace.event(example->event)))});
  finding.figures = {Figure::count("Inferred steps", inquiry.typical.steps.size())};
  finding.events = {example->event};
}

}  // namespace tracelane
