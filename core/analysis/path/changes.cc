#include "core/analysis/path/changes.h"

#include <algorithm>
#include <map>

#include "core/base/text.h"
#include "core/model/owners/class_paths.h"
#include "core/model/owners/owners.h"

namespace tracelane {
namespace {

using namespace reason;

Picos scaled(Picos time, double factor) {
  return time <= 0 ? time : std::min(kMaxSpan, fromMillis(toMillis(time) * factor));
}

// Finds the links that one scale is about. Work comes first: kernels and copies or, without a
// device, ops. Only a text that names no work is taken for a function or an annotation, so that
// "attention" does not make the host's code of that name faster too.
class Matcher {
 public:
  Matcher(HostSet& hostSet, const StepGraph& graph, const Scale& scale)
      : trace_(hostSet.trace()),
        roles_(hostSet.roles()),
        // The caller has assigned those of the graph's hosts.
        owners_(hostSet.model().owners(hostSet.hosts()[0])),
        graph_(graph),
        scale_(scale),
        folded_(foldCase(scale.text)),
        hasDevice_(hostSet.hasStreams()) {
    if (scale.by == Scale::By::kModule) classes_.emplace(owners_.sites().modules);
  }

  Touched apply(LinkTimes& times) {
    findScopes(trait::kAnyOp);
    Touched touched =
        scaleWhere(times, [&](const Link& link) { return isWork(link) && namesWork(link); });
    touched.isWork = touched.events > 0;
    if (touched.isWork || scale_.by == Scale::By::kModule || scale_.by == Scale::By::kFamily)
      return touched;
    findScopes(~Traits{0});
    return scaleWhere(times, [&](const Link& link) { return isInside_[link.scope]; });
  }

 private:
  [[nodiscard]] bool fits(std::string_view name, Scale::By field) const {
    if (scale_.by == Scale::By::kAny) return contains(foldCase(name), folded_);
    if (scale_.by != field) return false;
    const bool isBelow = field == Scale::By::kModule && name.starts_with(scale_.text + '/');
    return isBelow || name == scale_.text;
  }

  bool nameFits(TypeId type, Scale::By field) {
    const StringId name = trace_.types.name(type);
    const uint64_t key = pairKey(static_cast<uint64_t>(field), name);
    if (fitsByName_.slot(key) == nullptr)
      fitsByName_.add(key, fits(trace_.strings[name], field) ? 1 : 0);
    return fitsByName_.find(key) == 1;
  }

  // Marks what lies inside an event of the text. With all bits set, any event but a marker counts.
  void findScopes(Traits traits) {
    const bool anyEvent = traits == ~Traits{0};
    isInside_.assign(graph_.scopes.size(), false);
    // A row of a table of ops stands for an op's own work.
    if (!anyEvent && scale_.by != Scale::By::kAny) return;
    for (size_t i = 0; i < graph_.scopes.size(); ++i) {
      const EventScope& scope = graph_.scopes[i];
      const Role& role = roles_.ofType(scope.type);
      const bool counts = anyEvent ? !role.has(trait::kAnyMarker) : role.has(traits);
      isInside_[i] = (scope.outer != kNoScope && isInside_[scope.outer]) ||
                     (counts && nameFits(scope.type, scale_.by));
    }
  }

  [[nodiscard]] bool isWork(const Link& link) const {
    if (graph_.scopes[link.scope].onDevice) return true;
    return !hasDevice_ && (link.reason == kCompute || link.reason == kHostCompute ||
                           link.reason == kHostCollective);
  }

  // A folded path stands for each of its repeats, and a line for all that it calls.
  [[nodiscard]] bool siteFits(const Site& site) const {
    if (classes_) return fits(classes_->tree().path(classes_->of(site.module)), Scale::By::kModule);
    if (scale_.by != Scale::By::kSource) return false;
    const PathTree& lines = owners_.sites().sources;
    for (PathIndex line = site.source; line != kNoPath; line = lines[line].parent) {
      if (lines.name(line) == scale_.text) return true;
    }
    return false;
  }

  bool namesWork(const Link& link) {
    const TypeId type = graph_.scopes[link.scope].type;
    if (isInside_[link.scope] || nameFits(type, Scale::By::kName)) return true;
    const uint64_t key = pairKey(owners_.siteOf(link.event), trace_.types.name(type));
    if (fitsByOwner_.slot(key) == nullptr) {
      const Owner owner = owners_.of(link.event);
      const std::string_view family = familyName(owner.family);
      const bool isFamily =
          (scale_.by == Scale::By::kAny || scale_.by == Scale::By::kFamily) && family == folded_;
      const bool isOwner = fits(owner.op, Scale::By::kOp) ||
                           fits(owner.module, Scale::By::kModule) ||
                           siteFits(owners_.sites()[owners_.siteOf(link.event)]);
      fitsByOwner_.add(key, isFamily || isOwner ? 1 : 0);
    }
    return fitsByOwner_.find(key) == 1;
  }

  template <class Wanted>
  Touched scaleWhere(LinkTimes& times, Wanted wanted) {
    Touched touched;
    std::vector<bool> isCounted(graph_.scopes.size());
    for (size_t i = 0; i < graph_.links.size(); ++i) {
      const Link& link = graph_.links[i];
      if (link.tie != Tie::kOwnTime || link.scope == kNoScope || !wanted(link)) continue;
      if (!isCounted[link.scope]) ++touched.events;
      isCounted[link.scope] = true;
      touched.time += static_cast<PicoSum>(link.time);
      times[i] = scaled(times[i], scale_.factor);
    }
    return touched;
  }

  const Trace& trace_;
  const Roles& roles_;
  const Owners& owners_;
  const StepGraph& graph_;
  const Scale& scale_;
  std::string folded_;
  bool hasDevice_;
  std::optional<ClassPaths> classes_;
  std::vector<bool> isInside_;
  KeyTable fitsByName_;
  KeyTable fitsByOwner_;
};

bool isFreed(Freed what, const Link& link) {
  const part::Part part = describeTie(link.tie, link.reason).part;
  const bool isOwn = link.tie == Tie::kOwnTime;
  switch (what) {
    case Freed::kLaunches:
      return part == part::kLaunch;
    case Freed::kHost:
      return part == part::kLaunch || link.tie == Tie::kThreadWait ||
             (isOwn && (link.reason >= kBlockingCopy || link.reason == kCompilation));
    case Freed::kInput:
      return part == part::kInput;
    case Freed::kCommunication:
      return isOwn && part == part::kCommunication;
    case Freed::kLateRank:
      break;
  }
  return false;
}

// Ranks where there are several, and else the devices of the one.
uint32_t memberOf(const StepGraph& graph, const Arrival& arrival) {
  return graph.ranks.size() > 1 ? arrival.rank : arrival.device;
}

// The member that is last by the most, over all collectives.
std::optional<uint32_t> findLateMember(const StepGraph& graph) {
  std::map<uint32_t, PicoSum> lags;
  const std::vector<Arrival>& all = graph.arrivals;
  const auto timeOf = [&](const Arrival& arrival) {
    return graph.times[graph.links[arrival.link].from];
  };
  for (auto from = all.begin(), to = from; from != all.end(); from = to) {
    while (to != all.end() && graph.links[to->link].to == graph.links[from->link].to) ++to;
    const Arrival& last = *std::max_element(
        from, to, [&](const Arrival& a, const Arrival& b) { return timeOf(a) < timeOf(b); });
    Picos second = -kForever;
    for (auto other = from; other != to; ++other) {
      if (memberOf(graph, *other) != memberOf(graph, last))
        second = std::max(second, timeOf(*other));
    }
    if (second != -kForever)
      lags[memberOf(graph, last)] += static_cast<PicoSum>(timeOf(last) - second);
  }
  const auto most = std::max_element(
      lags.begin(), lags.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  return most == lags.end() ? std::nullopt : std::optional(most->first);
}

void stopWaitingFor(HostSet& hostSet, const StepGraph& graph, uint32_t late, ChangedStep& changed) {
  for (const Arrival& arrival : graph.arrivals) {
    if (memberOf(graph, arrival) == late) changed.times[arrival.link] = kUntied;
  }
  const Trace& trace = hostSet.trace();
  if (graph.ranks.size() > 1) {
    changed.lateRank = late;
    changed.lateName = trace.hosts[graph.ranks[late].step->host].name;
    return;
  }
  // Its host waits for it too.
  changed.lateName = hostSet.nameOf(graph.ranks[0].step->host, late);
  for (size_t i = 0; i < graph.links.size(); ++i) {
    const Link& link = graph.links[i];
    if (link.tie == Tie::kOwnTime && link.reason == kCompute &&
        hostSet.roles()[trace.tracks()[trace.locate(link.event).track]].device == late)
      changed.times[i] = 0;
  }
}

}  // namespace

ChangedStep applyChanges(HostSet& hostSet, const StepGraph& graph, const Changes& changes) {
  ChangedStep changed{recordedTimes(graph)};
  for (const Scale& scale : changes.scales)
    changed.touched.push_back(Matcher(hostSet, graph, scale).apply(changed.times));
  for (const Freed what : changes.freed) {
    const std::optional<uint32_t> late =
        what == Freed::kLateRank ? findLateMember(graph) : std::nullopt;
    if (late) stopWaitingFor(hostSet, graph, *late, changed);
    for (size_t i = 0; i < graph.links.size(); ++i) {
      if (isFreed(what, graph.links[i])) changed.times[i] = scaled(changed.times[i], 0);
    }
  }
  return changed;
}

}  // namespace tracelane
