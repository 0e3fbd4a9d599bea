#include "core/rpc/narrowing.h"

#include <algorithm>
#include <set>

#include "core/analysis/tables/catalog.h"
#include "core/base/wording.h"
#include "core/model/owners/owners.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"

namespace tracelane::rpc {
namespace {

Error unknownCategory(const Trace& trace, std::string_view category) {
  constexpr size_t kMostListed = 30;
  std::set<std::string_view> known;
  for (TypeId type = 0; type < trace.types.size() && known.size() < kMostListed; ++type) {
    if (trace.types[type].category != kEmptyString)
      known.insert(trace.strings[trace.types[type].category]);
  }
  std::string list;
  for (const std::string_view name : known) list += (list.empty() ? "" : ", ") + quotedName(name);
  return invalidArgument(sentence("There is no category {}. The profile has {}.",
                                  {quotedName(category), list.empty() ? "none" : list}));
}

std::vector<StringId> readCategories(const Trace& trace, const JsonValue& parameters) {
  std::vector<StringId> categories;
  if (parameters["categories"].isNull()) return categories;
  for (const std::string& name : requiredTexts(parameters, "categories")) {
    const StringId id = categories.emplace_back(trace.strings.find(name));
    TypeId type = 0;
    while (type < trace.types.size() && trace.types[type].category != id) ++type;
    if (type == trace.types.size()) throw unknownCategory(trace, name);
  }
  return categories;
}

const Owners* ownersOfDeviceWork(HostSet& hostSet) {
  if (!hostSet.hasStreams()) throw invalidArgument("The profile has no work on a GPU or a TPU.");
  return &hostSet.owners();
}

}  // namespace

EventTest readNarrowing(Session& session, const JsonValue& parameters) {
  const std::vector<StringId> categories = readCategories(session.trace(), parameters);
  const std::string step = parameters["step"].isNull() ? "" : parameters["step"].text;
  const std::optional<double> leastMs = optionalNumber(parameters, "minDurationMs");
  const std::optional<double> mostMs = optionalNumber(parameters, "maxDurationMs");
  const bool onDevice = parameters["device"].isTrue();
  if (categories.empty() && step.empty() && !leastMs && !mostMs && !onDevice) return {};

  const TimeRange durations{fromMillis(leastMs.value_or(0)), fromMillis(mostMs.value_or(INFINITY))};
  if (durations.end < durations.start)
    throw invalidArgument("The least duration is above the greatest.");
  HostSet& hostSet = session.run().hostSets.get();
  RunModel* model = &hostSet.model();
  if (!step.empty()) {
    // It refuses an unknown step.
    buildTable(findTable("events"), {.hostSet = hostSet, .step = step, .columnsOnly = true});
    for (const HostId host : hostSet.hosts()) model->membership(host);
  }
  const Owners* owners = onDevice ? ownersOfDeviceWork(hostSet) : nullptr;

  return [=](const Track& track, const Event& event) {
    if (!durations.meets(event.duration, event.duration)) return false;
    const StringId category = model->trace().types[event.type].category;
    if (!categories.empty() && std::count(categories.begin(), categories.end(), category) == 0)
      return false;
    if (owners != nullptr && !owners->workOf(event.id)) return false;
    const Step* own = step.empty() ? nullptr : model->stepOf(track, event);
    return step.empty() || (own != nullptr && own->isCalled(step));
  };
}

}  // namespace tracelane::rpc
