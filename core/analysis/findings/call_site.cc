#include "core/analysis/findings/call_site.h"

#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/hlo/hlo_text.h"

namespace tracelane {
namespace {

// An op's name, with what tells one of its calls from another.
struct ShapedOp {
  StringId name;
  std::string shapes;
};

std::string shapesOf(RunModel& model, HostId host, const Event& event) {
  const Trace& trace = model.trace();
  if (!model.roles()[event].has(trait::kHloOp)) {
    const ArgValue shapes = fieldOf(trace, event, Field::kInputShapes);
    return onOneLine((shapes ? shapes : fieldOf(trace, event, Field::kTensorShapes)).text());
  }
  const OpOrigin origin = model.origins(host).of(event);
  return origin.instruction != nullptr ? shapeText(*origin.instruction) : "";
}

std::string withoutSizes(std::string shapes) {
  std::erase_if(shapes, isDigit);
  return shapes;
}

// In time order on each track. What a compiler runs to trace the program is left out.
std::vector<ShapedOp> shapedOpsOf(RunModel& model, const Step& step) {
  constexpr size_t kMostOps = 20'000;
  const Roles& roles = model.roles();
  std::vector<ShapedOp> ops;
  for (const TrackId id : roles.host(step.host).tracks) {
    const Track& track = model.trace().tracks()[id];
    if (track.kind != TrackKind::kSlices ||
        (roles[track].traits & (trait::kShapes | trait::kHloOp)) == 0)
      continue;
    Picos compilingUntil = -kForever;
    for (TrackCursor cursor(model.trace().types, track, step.reach);
         cursor.next() && ops.size() < kMostOps;) {
      const Event& event = cursor.event();
      const Role& role = roles[event];
      if (role.onHost == Activity::kCompile) compilingUntil = std::max(compilingUntil, event.end());
      if (event.start < compilingUntil || !role.has(trait::kShapes | trait::kHloOp) ||
          model.stepOf(track, event) != &step)
        continue;
      std::string shapes = shapesOf(model, step.host, event);
      if (shapes.find_first_of("0123456789") != std::string::npos)
        ops.push_back({model.trace().types.name(event.type), std::move(shapes)});
    }
  }
  return ops;
}

}  // namespace

CallSite callSiteOf(RunModel& model, EventId id) {
  const Trace& trace = model.trace();
  const Roles& roles = model.roles();
  const auto trackOf = [&](EventId event) -> const Track& {
    return trace.tracks()[trace.locate(event).track];
  };
  if (roles[trackOf(id)].use == TrackUse::kStream) {
    for (const Flow& flow : model.flowsOf(id)) {
      if (flow.kind == "launch" && !flow.outgoing) id = flow.other;
    }
  }
  const EventRef event = trace.event(id);
  CallSite site;
  for (TrackCursor cursor(trace.types, trackOf(id), {event.start, event.start}); cursor.next();) {
    const Event& outer = cursor.event();
    if (outer.id != id && !(outer.duration >= event.duration && EventRef(outer).contains(event)))
      continue;
    const Role& role = roles[outer];
    if (role.has(trait::kPythonFrame)) {
      if (!means(trace.name(outer), Meaning::kLibraryFrame)) site.userFrame = outer;
    } else if (role.has(trait::kAnyOp)) {
      site.op = outer;
    } else if (role.has(trait::kAnnotation) && !role.has(trait::kAnyMarker)) {
      site.annotation = outer;
    }
  }
  return site;
}

std::string describeNewShapes(RunModel& model, const Step& step, const Step& ordinary) {
  constexpr size_t kLongestShapesBytes = 80;
  const std::vector<ShapedOp> usual = shapedOpsOf(model, ordinary);
  KeyTable known;
  KeyTable nameIndex;
  std::vector<std::vector<const ShapedOp*>> callsOfNames;
  for (const ShapedOp& op : usual) {
    known.indexOf(mixHash(hashBytes(op.shapes), op.name));
    itemFor(op.name, nameIndex, callsOfNames).push_back(&op);
  }
  const std::vector<ShapedOp> own = shapedOpsOf(model, step);
  std::vector<size_t> counts(callsOfNames.size());
  for (const ShapedOp& op : own) {
    if (const uint32_t name = nameIndex.find(op.name); name != KeyTable::kAbsent) ++counts[name];
  }
  std::vector<size_t> turns(callsOfNames.size());
  for (const ShapedOp& op : own) {
    // Only an op that both steps call equally often, on as many axes, is surely the same call.
    const uint32_t name = nameIndex.find(op.name);
    if (name == KeyTable::kAbsent || counts[name] != callsOfNames[name].size()) continue;
    const size_t turn = turns[name]++;
    if (known.slot(mixHash(hashBytes(op.shapes), op.name)) != nullptr ||
        withoutSizes(op.shapes) != withoutSizes(callsOfNames[name][turn]->shapes))
      continue;
    return sentence(
        "Shapes differ: {} has {} where an ordinary step has {}.",
        {quotedName(model.trace().strings[op.name]), excerpt(op.shapes, kLongestShapesBytes),
         excerpt(callsOfNames[name][turn]->shapes, kLongestShapesBytes)});
  }
  return {};
}

}  // namespace tracelane
