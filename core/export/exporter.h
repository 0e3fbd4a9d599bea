#pragma once

#include <memory>
#include <string>

namespace tracelane {

class Trace;

// Writes a file piece by piece, so that memory stays bounded however large the trace is.
class Exporter {
 public:
  static constexpr size_t kPieceBytes = size_t{256} << 10;

  Exporter() = default;
  Exporter(const Exporter&) = delete;
  Exporter& operator=(const Exporter&) = delete;
  Exporter(Exporter&&) = delete;
  Exporter& operator=(Exporter&&) = delete;
  virtual ~Exporter() = default;

  // The next piece, of about kPieceBytes. Empty once the file is complete.
  virtual std::string next() = 0;
};

// Fails once a host has moved, since the file would mix two alignments.
std::unique_ptr<Exporter> withSteadyClocks(const Trace& trace, std::unique_ptr<Exporter> exporter);

}  // namespace tracelane
