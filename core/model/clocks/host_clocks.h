#pragma once

#include <string_view>

#include "core/model/clocks/alignment.h"

namespace tracelane {

// Moves hosts on the shared timeline, and remembers where their files put them.
class HostClocks {
 public:
  explicit HostClocks(RunModel& model)
      : model_(&model), wallClocks_(currentClocks(model.trace())) {}

  void alignByWallClock() { model_->setClocks(wallClocks_); }
  // Refines the wall clocks. Where no collectives match, nothing moves and this gives false.
  bool alignByCollectives();
  void alignByStep(std::string_view step) { model_->setClocks(clocksByStep(*model_, step)); }
  void moveHost(HostId host, Picos offset);

 private:
  RunModel* model_;
  Clocks wallClocks_;
};

}  // namespace tracelane
