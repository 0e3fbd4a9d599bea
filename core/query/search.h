#pragma once

#include <string_view>
#include <vector>

#include "core/query/checkpoint.h"
#include "core/query/event_test.h"
#include "core/query/scope.h"

namespace tracelane {

struct SearchRequest {
  Scope scope;
  uint32_t offset = 0;
  uint32_t limit = 100;
  uint32_t densityBins = 0;
  EventTest test;
};

struct SearchResult {
  uint64_t total = 0;
  // By start, then by id.
  std::vector<EventId> hits;
  // Hits in equal parts of the whole trace.
  std::vector<uint32_t> density;
};

// Finds the events whose name holds the text, in any case. Space around the text is ignored.
SearchResult search(const Trace& trace, std::string_view text, const SearchRequest& request,
                    Checkpoint* checkpoint = nullptr);

}  // namespace tracelane
