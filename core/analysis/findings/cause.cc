#include "core/analysis/findings/cause.h"

#include <algorithm>
#include <tuple>

#include "core/base/ordering.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of the time to be explained: less than this explains nothing.
constexpr double kFairShare = 0.25;
// Of the best suspect's time: suspects this close are the same delay, seen at different depths.
constexpr double kRivalShare = 0.7;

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
    if (entry.longest.start < actual.range().start && entry.longest.end() > actual.range().end) {
      continue;
    }
    const Picos usual = usualTime(ordinary, entry.key());
    // A background thread that is always busy, or always waiting, only fills the longer range.
    if (!entry.foreground && 2 * usual > actual.range().duration() - extra) continue;
    suspects.push_back({&entry, usual, std::min(extra, entry.total - usual),
                        entry.self - usualTime(ordinary, entry.key(), &LabelTime::self),
                        usual == 0});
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

std::string Cause::name(const Trace& trace) const {
  std::string text = quotedName(trace.name(entry->longest));
  if (inner == nullptr || quotedName(trace.name(inner->longest)) == text) return text;
  return sentence("{} (mostly in {})", {text, quotedName(trace.name(inner->longest))});
}

std::string Cause::advice() const {
  if (entry == nullptr) {
    return "Annotate the code that runs there, or record with Python tracing on, to give this time "
           "a name.";
  }
  const bool innerTells = inner != nullptr && inner->activity != Activity::kHostOther &&
                          entry->activity == Activity::kHostOther;
  return std::string(adviceFor((innerTells ? inner : entry)->activity));
}

void Cause::showIn(Finding& finding) const {
  for (const LabelTime* shown : {entry, inner}) {
    if (shown != nullptr) finding.events.push_back(shown->longest.id);
  }
}

bool isWaiting(Activity activity) {
  return activity == Activity::kSync || activity == Activity::kCollective ||
         activity == Activity::kHostCollective;
}

std::string_view adviceFor(Activity activity) {
  switch (activity) {
    case Activity::kInput:
      return "Prepare batches ahead of the step and in parallel: prefetch and num_parallel_calls "
             "in tf.data, num_workers in PyTorch, or a loading thread.";
    case Activity::kCopyIn:

    case Activity::kHostCopyIn:
      return "Copy from pinned memory without blocking, and start the copy a step ahead.";
    case Activity::kCompile:
      return "Keep shapes, types and static arguments the same from step to step, for example by "
             "padding the last batch, or compile each variant before training.";
    case Activity::kCollective:
    case Activity::kHostCollective:
      return "A collective lasts until its last member arrives. Open all hosts together to see "
             "whether one is late; if none is, overlap it with compute, or send less.";
    case Activity::kSync:
    case Activity::kCopyOut:
      return "Keep values on the device, and read losses and metrics only every few steps.";
    case Activity::kLaunch:
      return "Launch fewer and larger kernels: raise the batch size, fuse ops with torch.compile "
             "or jit, or capture the step as a graph.";
    case Activity::kHostOther:
    case Activity::kNone:
      return "Move it off the training thread, make it cheaper, or run it less often.";
    default:
      return "Compare this call's arguments with those of a usual one. If they match, look for "
             "other work on the same hardware.";
  }
}

}  // namespace tracelane
