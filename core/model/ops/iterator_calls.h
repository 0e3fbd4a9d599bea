#pragma once

#include <vector>

#include "core/base/key_table.h"
#include "core/model/roles.h"

namespace tracelane {

// A call of a tf.data iterator. Its children are the calls that it made, and on other threads
// those that produced the element it took.
struct IteratorCall {
  static constexpr uint32_t kNone = KeyTable::kAbsent;

  EventRef event;
  // Of the iterator, and of the one that it feeds.
  uint64_t id;
  uint64_t parentId;
  uint32_t firstChild = kNone;
  uint32_t nextSibling = kNone;
  bool hasParent = false;
};

std::vector<IteratorCall> readIteratorCalls(const Trace& trace, const Roles& roles, HostId host);

}  // namespace tracelane
