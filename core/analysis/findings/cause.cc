#include "core/analysis/findings/cause.h"

#include <algorithm>
#include <tuple>

#include "core/analysis/findings/call_site.h"
#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of the time to be explained: less than this explains nothing.
constexpr double kFairShare = 0.25;
// Of the best suspect's time: suspects this close are the same delay, seen at different depths.
constexpr double kRivalShare = 0.7;
constexpr double kWholeShare = 0.9;

struct Suspect {
  const LabelTime* entry;
  Picos usual;
  // At most the time to be explained, since threads that work side by side add up to more.
  Picos extra;
  Picos extraSelf;
  // Whether the ordinary ranges lack it.
  bool isNew;
};

// The device's own work comes before the host's wait for it, and a name that the program gave
// before a Python frame. Of new events the outermost says why they ran; of the usual ones, the
// innermost says what grew.
auto preference(const Roles& roles, const Suspect& suspect) {
  const LabelTime& entry = *suspect.entry;
  return std::tuple(entry.onDevice && !isWaiting(entry.activity), entry.foreground, entry.onDevice,
                    entry.activity == Activity::kInput,
                    !roles[entry.longest].has(trait::kPythonFrame), suspect.isNew,
                    suspect.isNew ? entry.total : -entry.total,
                    suspect.isNew ? entry.longest.duration : -entry.longest.duration);
}

Cause choose(const Roles& roles, const std::vector<Suspect>& suspects, Picos extra) {
  Picos most = 0;
  Picos mostInForeground = 0;
  for (const Suspect& suspect : suspects) {
    most = std::max(most, suspect.extra);
    if (suspect.entry->foreground) mostInForeground = std::max(mostInForeground, suspect.extra);
  }
  const double fair = kFairShare * toMillis(extra);
  const double least = std::max(
      fair, kRivalShare * toMillis(toMillis(mostInForeground) >= fair ? mostInForeground : most));
  const Suspect* best = nullptr;
  for (const Suspect& suspect : suspects) {
    if (toMillis(suspect.extra) < least) continue;
    if (best == nullptr || preference(roles, suspect) > preference(roles, *best)) best = &suspect;
  }
  if (best == nullptr) return {};

  Cause cause{best->entry, best->usual};
  for (const Suspect& suspect : suspects) {
    if (&suspect != best && 2 * suspect.extraSelf > best->extra &&
        suspect.entry->foreground == best->entry->foreground &&
        best->entry->longest.start <= suspect.entry->longest.start &&
        best->entry->longest.contains(suspect.entry->longest) && !best->entry->onDevice) {
      cause.inner = suspect.entry;
    }
  }
  return cause;
}

}  // namespace

Picos usualTime(std::span<const TimeByLabel* const> ordinary, uint64_t key,
                Picos LabelTime::*time) {
  std::vector<double> times;
  for (const TimeByLabel* timeByLabel : ordinary) {
    const LabelTime* entry = timeByLabel->find(key);
    times.push_back(entry == nullptr ? 0 : static_cast<double>(entry->*time));
  }
  return std::llround(median(times));
}

Cause findCause(const Roles& roles, const TimeByLabel& actual,
                std::span<const TimeByLabel* const> ordinary, Picos extra) {
  std::vector<Suspect> suspects;
  for (const LabelTime& entry : actual.labels()) {
    if (toMillis(entry.total) < kFairShare / 2 * toMillis(extra)) continue;
    // The training loop's own frame grows with every step that it holds.
    if (!entry.onDevice && entry.longest.start < actual.range().start &&
        entry.longest.end() > actual.range().end) {
      continue;
    }
    const Picos usual = usualTime(ordinary, entry.key());
    // So does the function that is the step.
    const Picos extraSelf = entry.self - usualTime(ordinary, entry.key(), &LabelTime::self);
    if (usual > 0 && roles[entry.longest].has(trait::kPythonFrame) && 2 * extraSelf < extra &&
        toMillis(entry.longestTime) > kWholeShare * toMillis(actual.range().duration()) &&
        toMillis(usual) > kWholeShare * toMillis(actual.range().duration() - extra))
      continue;
    // A background thread that is always busy, or always waiting, only fills the longer range.
    if (!entry.foreground && 2 * usual > actual.range().duration() - extra) continue;
    suspects.push_back(
        {&entry, usual, std::min(extra, entry.total - usual), extraSelf, usual == 0});
  }
  return choose(roles, suspects, extra);
}

Cause findHostActivity(const Roles& roles, const TimeByLabel& actual) {
  const Picos duration = actual.range().duration();
  std::vector<Suspect> suspects;
  for (const LabelTime& entry : actual.labels()) {
    // An event many times as long holds far more than this range, and says little about it.
    constexpr Picos kTooWide = 20;
    if (entry.onDevice || entry.longest.duration / kTooWide > duration) continue;
    suspects.push_back({&entry, 0, std::min(duration, entry.total), entry.self, false});
  }
  return choose(roles, suspects, duration);
}

std::string Cause::name(FindingContext& context) const {
  const Trace& trace = context.trace;
  const std::string outer = quotedName(trace.name(entry->longest));
  const EventRef& leaf = (inner != nullptr ? inner : entry)->longest;
  std::string details;
  if (quotedName(trace.name(leaf)) != outer) details = "mostly in " + quotedName(trace.name(leaf));
  const CallSite site = callSiteOf(context.model, leaf.id);
  const auto add = [&](std::string_view words, const std::optional<EventRef>& event) {
    if (!event || event->id == entry->longest.id || event->id == leaf.id) return;
    details.append(details.empty() ? "" : ", ")
        .append(words)
        .append(quotedName(trace.name(*event)));
  };
  if (entry->onDevice) add("launched by ", site.op);
  add("called from ", site.userFrame);
  if (!site.userFrame && !entry->onDevice && context.roles[entry->longest].has(trait::kAnyOp))
    add("under ", site.annotation);
  return details.empty() ? outer : sentence("{} ({})", {outer, details});
}

std::string Cause::advice(const Trace& trace) const {
  if (entry == nullptr) return {};
  std::string_view advice = adviceFor(entry->activity, trace.name(entry->longest));
  if (advice.empty() && inner != nullptr)
    advice = adviceFor(inner->activity, trace.name(inner->longest));
  if (advice == adviceFor(Activity::kLaunch) &&
      (traitsOfName(Name(trace.name(entry->longest))) & trait::kCopyCall) != 0)
    advice = adviceFor(Activity::kHostCopyIn);
  // One long call says nothing for launching fewer.
  return advice == adviceFor(Activity::kLaunch) ? "" : std::string(advice);
}

void Cause::showIn(FindingContext& context, Finding& finding) const {
  if (entry == nullptr) return;
  finding.events.push_back(entry->longest.id);
  if (inner != nullptr) finding.events.push_back(inner->longest.id);
  const CallSite site = callSiteOf(context.model, finding.events.back());
  if (site.userFrame && std::find(finding.events.begin(), finding.events.end(),
                                  site.userFrame->id) == finding.events.end()) {
    finding.events.push_back(site.userFrame->id);
  }
}

const LabelTime* innerOf(const TimeByLabel& times, const LabelTime& outer) {
  for (const LabelTime& entry : times.labels()) {
    const bool isInside = &entry != &outer && outer.longest.start <= entry.longest.start &&
                          outer.longest.contains(entry.longest);
    if (isInside && !entry.onDevice && entry.foreground == outer.foreground &&
        2 * entry.self > outer.total)
      return &entry;
  }
  return nullptr;
}

bool isWaiting(Activity activity) {
  return activity == Activity::kSync || activity == Activity::kCollective ||
         activity == Activity::kHostCollective;
}

}  // namespace tracelane
