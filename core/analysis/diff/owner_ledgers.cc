#include "core/analysis/diff/owner_ledgers.h"

#include "core/dialects/owner_names.h"
#include "core/model/owners/class_paths.h"
#include "core/model/owners/owners.h"

namespace tracelane {

void OwnerLedgers::add(HostSet& hostSet, HostId host, std::span<const StepPlace> places) {
  const Owners& owners = hostSet.model().owners(host);
  const Sites& sites = owners.sites();
  const StringPool& strings = hostSet.trace().strings;
  const ClassPaths classes(sites.modules);
  const auto hostCount = static_cast<double>(hostSet.ranks().size());
  const uint8_t flags = hostSet.hasStreams() ? Measurement::kOnDevice : 0;

  struct Rows {
    uint32_t shapes;
    uint32_t module;
  };
  const auto rowsOf = [&](const Site& site) {
    std::string call(site.call == kEmptyString ? kNoOp : strings[site.call]);
    if (const std::string sizes = tensorShapesOf(strings[site.shapes]); !sizes.empty())
      call.append(" ").append(sizes);
    const std::string_view path = classes.tree().path(classes.of(site.module));
    return Rows{shapes.rowOf(call, flags), modules.rowOf(path.empty() ? kNoModule : path, flags)};
  };
  std::vector<std::optional<Rows>> rowsOfSites(sites.size());
  const auto book = [&](SiteIndex site, KernelFamily family, StepIndex step, Picos time) {
    std::optional<Rows>& rows = rowsOfSites[site];
    if (!rows) rows = rowsOf(sites[site]);
    const StepPlace at = step == kNoStep ? StepPlace() : places[step];
    const double totalMs = toMillis(time) / hostCount;
    const double stepMs = toMillis(time) / at.hosts;
    families.add(families.rowOf(familyName(family), flags), at.place, totalMs, stepMs);
    shapes.add(rows->shapes, at.place, totalMs, stepMs);
    modules.add(rows->module, at.place, totalMs, stepMs);
  };
  for (const DeviceWork& work : owners.work(host))
    book(work.site, work.family, work.step, work.time);
  if (hostSet.hasStreams()) return;
  for (const HostStay& stay : owners.stays(host)) {
    if (sites[stay.site].op != kEmptyString)
      book(stay.site, sites[stay.site].family, stay.step, stay.time);
  }
}

}  // namespace tracelane
