#pragma once

#include <memory>

namespace tracelane {

// Where a long query keeps its state, so that it can go on after a pause: see base/time_slice.h.
// It belongs to one query with one set of arguments.
using Checkpoint = std::shared_ptr<void>;

// The job that the checkpoint holds, or a new one. Without a checkpoint, a pause loses the work.
template <class Job, class... Arguments>
std::shared_ptr<Job> resumeOrStart(Checkpoint* checkpoint, const Arguments&... arguments) {
  if (checkpoint != nullptr && *checkpoint) return std::static_pointer_cast<Job>(*checkpoint);
  auto job = std::make_shared<Job>(arguments...);
  if (checkpoint != nullptr) *checkpoint = job;
  return job;
}

}  // namespace tracelane
