#include "core/analysis/findings/cause.h"
#include "core/analysis/wording.h"

namespace tracelane {
namespace {

// Of the typical step. Less is a look into the compiler's cache.
constexpr double kCostlyShare = 0.05;

// The outermost call around the compiler that little else ran in, such as "PjitFunction(step)".
std::optional<Event> compiledCall(const Inquiry& inquiry, const Event& compiling,
                                  TimeRange within) {
  const Trace& trace = inquiry.trace;
  const Track& track = trace.tracks()[trace.locate(compiling.id).track];
  std::optional<Event> call;
  for (TrackCursor cursor(trace.types, track, {compiling.start, compiling.start}); cursor.next();) {
    const Event& outer = cursor.event();
    const Role& role = inquiry.roles[outer];
    if (outer.id != compiling.id && outer.start >= within.start && outer.contains(compiling) &&
        role.onHost != Activity::kCompile &&
        !role.has(trait::kPythonFrame | trait::kAnyMarker | trait::kNotWork)) {
      call = outer;
    }
  }
  return call;
}

void showCompiler(Inquiry& inquiry, HostId host, TimeRange range, Finding& finding) {
  const Tally* longest = nullptr;
  for (const Tally& tally : inquiry.profile.workload(host).tallies) {
    if (tally.activity != Activity::kCompile) continue;
    const Event event = inquiry.trace.event(tally.longest.id);
    if (range.meets(event.start, event.end()) &&
        (longest == nullptr || event.duration > longest->longest.duration)) {
      longest = &tally;
    }
  }
  finding.advice = adviceFor(Activity::kCompile);
  if (longest != nullptr) {
    const Event event = inquiry.trace.event(longest->longest.id);
    const std::optional<Event> call = compiledCall(inquiry, event, range);
    finding.summary += ", in " + quotedName(inquiry.trace.name(event));
    finding.events = {event.id};
    if (call) {
      finding.summary += " under " + quotedName(inquiry.trace.name(*call));
      finding.events.push_back(call->id);
    }
  }
  finding.summary += '.';
}

Picos compileTime(const StepRef& ref) { return ref.split->parts[part::kCompilation]; }

void reportWithoutSteps(Inquiry& inquiry) {
  const Picos time = inquiry.profile.workload(0).whole.parts[part::kCompilation];
  if (time == 0 || toMillis(time) < kCostlyShare * toMillis(inquiry.yardstick())) return;
  Finding& finding = inquiry.add("compilation");
  finding.summary = sentence("The profile spends {} compiling", {timeText(time)});
  finding.cost = time;
  finding.figures = {Figure::time("Compilation", time)};
  finding.host = 0;
  finding.range = {0, inquiry.trace.duration()};
  showCompiler(inquiry, 0, *finding.range, finding);
}

}  // namespace

void findRecompilations(Inquiry& inquiry) {
  if (inquiry.typical.steps.empty()) return reportWithoutSteps(inquiry);
  std::vector<const StepRef*> compiling;
  const StepRef* worst = nullptr;
  Picos total = 0;
  const std::vector<SharedStep> steps = inquiry.selection.sharedSteps();
  for (const SharedStep& shared : steps) {
    const StepRef* most = shared.ofHosts.data();
    for (const StepRef& ref : shared.ofHosts) {
      if (compileTime(ref) > compileTime(*most)) most = &ref;
    }
    const Picos time = compileTime(*most);
    if (time == 0 || toMillis(time) < kCostlyShare * toMillis(inquiry.yardstick())) continue;
    for (const StepRef& ref : shared.ofHosts) {
      if (2 * time > ref.duration() - inquiry.typical.duration) {
        inquiry.claim(ref.step->host, ref.step->window);
      }
    }
    compiling.push_back(most);
    total += time;
    if (worst == nullptr || time > compileTime(*worst)) worst = most;
  }
  if (worst == nullptr) return;

  // A program has to be compiled once.
  const bool warmUp = compiling.size() == 1 && worst->index == 0;
  Finding& finding = inquiry.add(warmUp ? "compilation" : "recompilation", worst->step);
  const std::string name = inquiry.nameOf(*worst->step);
  finding.summary =
      compiling.size() == 1
          ? sentence("{} spends {} of its {} on {}", {capitalized(name), timeText(total),
                                                      timeText(worst->duration()), finding.code})
          : sentence("{} steps spend {} on recompilation, {} the most",
                     {std::to_string(compiling.size()), timeText(total), name});
  finding.cost = total;
  finding.figures = {Figure::time("Compilation", compileTime(*worst)),
                     Figure::time("Step", worst->duration()),
                     Figure::time("Typical step", inquiry.typical.duration)};
  if (compiling.size() > 1) {
    std::vector<const Step*> named;
    for (const StepRef* ref : compiling) named.push_back(ref->step);
    finding.figures.push_back(listSteps(named));
  }
  showCompiler(inquiry, worst->step->host, worst->step->window, finding);
  if (warmUp)
    finding.advice =
        "If this is the program's first step, record later ones. If not: " + finding.advice;
}

}  // namespace tracelane
