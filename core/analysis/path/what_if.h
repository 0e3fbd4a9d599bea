#pragma once

#include <string>
#include <vector>

#include "core/analysis/path/changes.h"
#include "core/analysis/path/graph_builder.h"

namespace tracelane {

// What takes the most of a path.
struct Limit {
  reason::Description reason{};
  Picos time = 0;
  // The event with the most of that time.
  EventId event = kNoEvent;
};

struct Prediction {
  Changes changes;
  // Its name. Empty for a whole profile.
  std::string step;
  // The step as recorded.
  Picos baseline = 0;
  std::vector<Touched> touched;
  // Why there is no prediction. Empty where there is one.
  std::string refusal;
  StepPath path;
  Limit limit;
  // "rank 3", for a change that is about it.
  std::string lateName;
  std::string summary;
  std::vector<std::string> assumptions;
};

// Predicts one step under any number of changes.
class WhatIf {
 public:
  // It may pause.
  WhatIf(HostSet& hostSet, JobStep step);
  // The graph points at the step.
  WhatIf(const WhatIf&) = delete;
  WhatIf& operator=(const WhatIf&) = delete;

  [[nodiscard]] const Step& step() const { return step_.main(); }
  // The replay with nothing changed.
  [[nodiscard]] const StepPath& recorded() const { return recorded_; }
  // It may pause. Throws for a scale that matches nothing.
  // `stepPhrase` is what its summary calls the step.
  Prediction predict(Changes changes, std::string_view stepPhrase = "this step");

 private:
  struct Replay {
    StepPath path;
    bool isLooped;
  };

  [[nodiscard]] std::string findRefusal() const;
  [[nodiscard]] Replay replay(const ChangedStep& changed) const;
  void describe(Prediction& prediction, std::string_view stepPhrase) const;
  void listAssumptions(Prediction& prediction, bool isLooped) const;

  HostSet* hostSet_;
  JobStep step_;
  StepGraph graph_;
  StepPath recorded_;
  // The unchanged step's time in a loop. 0 for a profile without steps.
  Picos loopTime_ = 0;
};

}  // namespace tracelane
