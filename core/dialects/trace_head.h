#pragma once

// What the first bytes of a JSON trace say about the process that wrote it. Runs are told apart by
// this, before any file is read.

#include <cstdint>
#include <optional>
#include <string_view>

namespace tracelane {

// The member of a PyTorch trace that holds its rank. It may also follow the events.
constexpr std::string_view kJobInfoKey = "distributedInfo";

struct StatedRank {
  std::optional<uint32_t> rank;
  std::optional<uint32_t> worldSize;
};

// From that member's JSON, which may be cut off.
StatedRank readStatedRank(std::string_view jobInfo);

struct TraceHead : StatedRank {
  bool looksLikeTrace = false;
  // It holds the events of several ranks.
  bool isMerged = false;
  std::optional<double> pid;
  std::optional<double> firstStep;
  // About when the recording began: Unix time, or from a base that the file states only at its end.
  std::optional<double> startMs;
  bool startIsUnixTime = false;
};

TraceHead readTraceHead(std::string_view head);

}  // namespace tracelane
