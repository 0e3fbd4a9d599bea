#include "core/analysis/findings/cause.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of the typical step. Less is a look into the compiler's cache.
constexpr double kCostlyShare = 0.05;

// The outermost call around the compiler that little else ran in, such as "PjitFunction(step)".
std::optional<Event> compiledCall(const FindingContext& context, const Event& compiling,
                                  TimeRange within) {
  const Trace& trace = context.trace;
  const Track& track = trace.tracks()[trace.locate(compiling.id).track];
  std::optional<Event> call;
  for (TrackCursor cursor(trace.types, track, {compiling.start, compiling.start}); cursor.next();) {
    const Event& outer = cursor.event();
    const Role& role = context.roles[outer];
    if (outer.id != compiling.id && outer.start >= within.start && outer.contains(compiling) &&
        role.onHost != Activity::kCompile &&
        !role.has(trait::kPythonFrame | trait::kAnyMarker | trait::kNotWork)) {
      call = outer;
    }
  }
  return call;
}

void showCompiler(FindingContext& context, HostId host, TimeRange range, Finding& finding) {
  const Tally* longest = nullptr;
  for (const Tally& tally : context.model.measurements(host).tallies) {
    if (tally.activity != Activity::kCompile) continue;
    const Event event = context.trace.event(tally.longest.id);
    if (range.meets(event.start, event.end()) &&
        (longest == nullptr || event.duration > longest->longest.duration)) {
      longest = &tally;
    }
  }
  finding.advice = adviceFor(Activity::kCompile);
  if (longest != nullptr) {
    const Event event = context.trace.event(longest->longest.id);
    const std::optional<Event> call = compiledCall(context, event, range);
    finding.summary += ", in " + quotedName(context.trace.name(event));
    finding.events = {event.id};
    if (call) {
      finding.summary += " under " + quotedName(context.trace.name(*call));
      finding.events.push_back(call->id);
    }
  }
  finding.summary += '.';
}

Picos compileTime(const MeasuredStep& ref) { return ref.split->parts[part::kCompilation]; }

void reportWithoutSteps(FindingContext& context) {
  const Picos time = context.model.measurements(0).whole.parts[part::kCompilation];
  if (time == 0 || toMillis(time) < kCostlyShare * toMillis(context.referenceDuration())) return;
  Finding& finding = context.add("compilation");
  finding.summary = sentence("The profile spends {} compiling", {timeText(time)});
  finding.cost = time;
  finding.figures = {Figure::time("Compilation", time)};
  finding.host = 0;
  finding.range = {0, context.trace.duration()};
  showCompiler(context, 0, *finding.range, finding);
}

}  // namespace

void findRecompilations(FindingContext& context) {
  if (context.typical.steps.empty()) return reportWithoutSteps(context);
  std::vector<const MeasuredStep*> compiling;
  const MeasuredStep* worst = nullptr;
  Picos total = 0;
  const std::vector<SharedStep> steps = context.hostSet.sharedSteps();
  for (const SharedStep& shared : steps) {
    const MeasuredStep* most = shared.ofHosts.data();
    for (const MeasuredStep& ref : shared.ofHosts) {
      if (compileTime(ref) > compileTime(*most)) most = &ref;
    }
    const Picos time = compileTime(*most);
    if (time == 0 || toMillis(time) < kCostlyShare * toMillis(context.referenceDuration()))
      continue;
    for (const MeasuredStep& ref : shared.ofHosts) {
      if (2 * time > ref.duration() - context.typical.duration) {
        context.claim(ref.step->host, ref.step->window);
      }
    }
    compiling.push_back(most);
    total += time;
    if (worst == nullptr || time > compileTime(*worst)) worst = most;
  }
  if (worst == nullptr) return;

  // A program has to be compiled once.
  const bool warmUp = compiling.size() == 1 && worst->index == 0;
  Finding& finding = context.add(warmUp ? "compilation" : "recompilation", worst->step);
  const std::string name = context.nameOf(*worst->step);
  finding.summary =
      compiling.size() == 1
          ? sentence("{} spends {} of its {} on {}", {capitalized(name), timeText(total),
                                                      timeText(worst->duration()), finding.code})
          : sentence("{} steps spend {} on recompilation, {} the most",
                     {std::to_string(compiling.size()), timeText(total), name});
  finding.cost = total;
  finding.figures = {Figure::time("Compilation", compileTime(*worst)),
                     Figure::time("Step", worst->duration()),
                     Figure::time("Typical step", context.typical.duration)};
  if (compiling.size() > 1) {
    std::vector<const Step*> named;
    for (const MeasuredStep* ref : compiling) named.push_back(ref->step);
    finding.figures.push_back(listSteps(named));
  }
  showCompiler(context, worst->step->host, worst->step->window, finding);
  if (warmUp)
    finding.advice =
        "If this is the program's first step, record later ones. If not: " + finding.advice;
}

}  // namespace tracelane
