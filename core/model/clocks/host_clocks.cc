#include "core/model/clocks/host_clocks.h"

namespace tracelane {

bool HostClocks::alignByCollectives() {
  const Clocks before = currentClocks(model_->trace());
  alignByWallClock();
  const std::optional<Clocks> refined = clocksByCollectives(*model_);
  model_->setClocks(refined.value_or(before));
  return refined.has_value();
}

void HostClocks::moveHost(HostId host, Picos offset) {
  model_->checkHost(host);
  Clocks clocks = currentClocks(model_->trace());
  clocks[host] = {offset, ClockMethod::kManual};
  model_->setClocks(clocks);
}

}  // namespace tracelane
