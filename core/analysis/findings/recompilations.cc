#include "core/analysis/findings/call_site.h"
#include "core/analysis/findings/cause.h"
#include "core/analysis/findings/finding_query.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

// Of the profile.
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
  for (const Tally& tally : context.hostSet.tallies(host).tallies) {
    if (tally.activity != Activity::kCompile) continue;
    const Event event = context.trace.event(tally.longest.id);
    if (range.meets(event.start, event.end()) &&
        (longest == nullptr || event.duration > longest->longest.duration)) {
      longest = &tally;
    }
  }
  if (longest != nullptr) {
    const Event event = context.trace.event(longest->longest.id);
    const std::optional<Event> call = compiledCall(context, event, range);
    finding.summary += ", in " + quotedName(context.trace.name(event));
    finding.events = {event.id};
    const Name name(context.trace.name(event));
    if (name.means(Meaning::kGraphCapture)) {
      finding.evidence.emplace_back(
          "It captures a graph, which is done once. Its launches run no kernels.");
      finding.advice = "Record after the graphs have been captured.";
    } else if (name.means(Meaning::kPythonCompiler) && !finding.advice.empty()) {
      finding.advice += " TORCH_LOGS=recompiles prints the guard that failed.";
    }
    if (call) {
      finding.summary += " under " + quotedName(context.trace.name(*call));
      finding.events.push_back(call->id);
    }
  }
  finding.summary += '.';
}

Picos compileTime(const MeasuredStep& ref) { return ref.split->part(part::kCompilation); }

void reportWithoutSteps(FindingContext& context) {
  const Subject& whole = context.subjects[0];
  const Picos time = whole.split.part(part::kCompilation);
  if (time == 0 || whole.shareOf(time) < kCostlyShare) return;
  Finding& finding = context.add("compilation", whole);
  finding.summary = sentence("The profile spends {} compiling", {whole.describe(time)});
  finding.cost = time;
  finding.figures = {Figure::time("Compilation", time, "compilation_ms")};
  finding.from = rowOf(whole);
  finding.advice = "If this is the program's start, record later. If not: " +
                   std::string(adviceFor(Activity::kCompile));
  showCompiler(context, whole.host, whole.range, finding);
}

// The latest step of its kind before it, or else the first after it, that compiles nothing.
const Step* ordinaryBeside(FindingContext& context, const MeasuredStep& compiling) {
  const Step* nearest = nullptr;
  for (const MeasuredStep& ref : context.model.measuredSteps(compiling.step->host)) {
    if (compiles(ref) || ref.step->markerKind != compiling.step->markerKind) continue;
    if (ref.index < compiling.index || nearest == nullptr) nearest = ref.step;
  }
  return nearest;
}

// Steps may compile for different reasons, so a few are looked at.
void addReasons(FindingContext& context, Finding& finding,
                std::vector<const MeasuredStep*> compiling) {
  constexpr size_t kMostExamined = 8;
  const bool isOnly = compiling.size() == 1;
  sortBy(compiling, [](const MeasuredStep* ref) { return -compileTime(*ref); });
  compiling.resize(std::min(compiling.size(), kMostExamined));
  std::vector<const Step*> alike;
  for (const MeasuredStep* ref : compiling) {
    const Step* ordinary = ordinaryBeside(context, *ref);
    if (ordinary == nullptr) continue;
    const std::string shapes = describeNewShapes(context.model, *ref->step, *ordinary);
    if (shapes.empty()) {
      alike.push_back(ref->step);
    } else if (finding.evidence.empty()) {
      finding.evidence.push_back(
          isOnly ? shapes : sentence("{}. {}", {capitalized(context.nameOf(*ref->step)), shapes}));
    }
  }
  if (alike.empty() || !context.hostSet.threadsHave(trait::kShapes)) {
    if (!finding.evidence.empty()) finding.advice = kShapeAdvice;
    return;
  }
  sortBy(alike, [](const Step* step) { return step->span.start; });
  finding.evidence.push_back(
      sentence("The ops of {} {} have the shapes of an ordinary step, so another value changed: a "
               "static argument, a type or a global.",
               {alike.size() > 1 ? "steps" : "step", listSteps(alike)}));
}

}  // namespace

void findRecompilations(FindingContext& context) {
  if (context.kinds.empty()) return reportWithoutSteps(context);
  std::vector<const Step*> steps;
  std::vector<const MeasuredStep*> compiling;
  const MeasuredStep* worst = nullptr;
  Picos total = 0;
  for (const SharedStep& shared : context.hostSet.sharedSteps()) {
    const MeasuredStep* most = shared.ofHosts.data();
    for (const MeasuredStep& ref : shared.ofHosts) {
      if (compileTime(ref) > compileTime(*most)) most = &ref;
    }
    if (!compiles(*most)) continue;
    const Picos time = compileTime(*most);
    if (3 * time > most->duration() - context.referenceDuration()) context.claim(shared);
    steps.push_back(most->step);
    compiling.push_back(most);
    total += time;
    if (worst == nullptr || time > compileTime(*worst)) worst = most;
  }
  if (worst == nullptr) return;

  // A program has to be compiled once.
  const bool warmUp = steps.size() == 1 && worst->index == 0;
  Finding& finding = context.add(warmUp ? "compilation" : "recompilation", worst->step);
  const std::string name = context.nameOf(*worst->step);
  finding.summary =
      steps.size() == 1
          ? sentence("{} spends {} of its {} on {}", {capitalized(name), timeText(total),
                                                      timeText(worst->duration()), finding.code})
          : sentence("{} of {} steps spend {} on recompilation, {} the most",
                     {std::to_string(steps.size()),
                      std::to_string(context.hostSet.sharedSteps().size()), timeText(total), name});
  finding.cost = total;
  finding.figures = {Figure::time("Compilation", compileTime(*worst), "compilation_ms"),
                     Figure::time("Step", worst->duration(), "duration_ms"),
                     typicalStepFigure(context)};
  finding.from = rowOf(*worst->step);
  if (steps.size() > 1) finding.figures.push_back(stepsFigure(context, steps));
  finding.advice = adviceFor(Activity::kCompile);
  if (warmUp) {
    finding.advice =
        "If this is the program's first step, record later ones. If not: " + finding.advice;
  } else {
    addReasons(context, finding, std::move(compiling));
  }
  showCompiler(context, worst->step->host, *finding.range, finding);
}

}  // namespace tracelane
