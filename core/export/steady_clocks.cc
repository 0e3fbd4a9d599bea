#include <utility>

#include "core/base/error.h"
#include "core/export/exporter.h"
#include "core/store/trace.h"

namespace tracelane {
namespace {

std::vector<Picos> offsetsOf(const Trace& trace) {
  std::vector<Picos> offsets;
  for (const Host& host : trace.hosts) offsets.push_back(host.clock.offset);
  return offsets;
}

class SteadyExporter final : public Exporter {
 public:
  SteadyExporter(const Trace& trace, std::unique_ptr<Exporter> exporter)
      : trace_(&trace), offsets_(offsetsOf(trace)), exporter_(std::move(exporter)) {}

  std::string next() override {
    if (offsetsOf(*trace_) == offsets_) return exporter_->next();
    throw Error("export-interrupted",
                "The hosts were aligned anew during the export. Start it again.");
  }

 private:
  const Trace* trace_;
  std::vector<Picos> offsets_;
  std::unique_ptr<Exporter> exporter_;
};

}  // namespace

std::unique_ptr<Exporter> withSteadyClocks(const Trace& trace, std::unique_ptr<Exporter> exporter) {
  return std::make_unique<SteadyExporter>(trace, std::move(exporter));
}

}  // namespace tracelane
