// The shapes of these replies are in js/engine/owner-types.ts.

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/wording.h"
#include "core/model/device_models.h"
#include "core/model/owners/owners.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"
#include "core/rpc/shapes.h"

namespace tracelane::rpc {
namespace {

std::optional<EventId> ifAny(EventId id) {
  return id == kNoEvent ? std::nullopt : std::optional(id);
}

OpOrigin instructionAt(RunModel& model, const Track& track, EventId id) {
  const Event event = model.trace().event(id);
  return model.roles().coversType(event.type) && !track.derived
             ? model.origins(track.host).of(event)
             : OpOrigin();
}

void ownerCall(Session& session, const JsonValue& parameters, Reply& out) {
  const Trace& trace = session.trace();
  const EventId id = requiredIndex(parameters, "id");
  const Owners& owners = session.run().model.owners(trace.tracks()[trace.locate(id).track].host);
  const Owner owner = owners.of(id);
  const std::optional<DeviceWork> work = owners.workOf(id);
  const auto writeText = [&](std::string_view key, std::string_view text) {
    out.key(key);
    text.empty() ? out.null() : out.value(text);
  };
  out.beginObject();
  writeText("op", owner.op);
  writeText("shapes", onOneLine(owners.shapesOf(id)));
  writeText("module", owner.module);
  writeText("source", owner.source);
  writeText("family", work ? familyName(owner.family) : "");
  const Track& track = trace.tracks()[trace.locate(id).track];
  const OpOrigin origin = instructionAt(session.run().model, track, id);
  writeText("program", origin.file != nullptr ? origin.file->label() : "");
  writeText("instruction", origin.file != nullptr ? origin.instruction->name : "");
  out.field("backward", owner.backward).field("replayed", work && work->isReplayed);
  writeSummary(out.key("launch"), trace, ifAny(owner.launch));
  writeSummary(out.key("opEvent"), trace, ifAny(owner.opEvent));
  out.endObject();
}

double readRate(const JsonValue& value, std::string_view name, double unit) {
  if (value.isNull()) return kUnknown;
  const double rate = value.number().value_or(0) * unit;
  if (!(rate > 0) || !std::isfinite(rate))
    throw invalidArgument(sentence("{} must be a number above zero.", {name}));
  return rate;
}

Peaks readPeaks(const JsonValue& teraflops) {
  Peaks peaks = kUnknownPeaks;
  if (teraflops.kind != JsonValue::Kind::kObject) peaks.fill(readRate(teraflops, "A peak", 1e12));
  for (const JsonValue& item : teraflops.items) {
    const auto place =
        static_cast<size_t>(std::find(kPrecisionNames.begin(), kPrecisionNames.end(), item.key) -
                            kPrecisionNames.begin());
    if (place == kPrecisionCount) {
      throw invalidArgument(sentence(
          "There is no precision {}. They are fp4, fp8, fp16 (with bfloat16), tf32, fp32 and fp64.",
          {quotedName(item.key)}));
    }
    peaks[place] = readRate(item, "A peak", 1e12);
  }
  return peaks;
}

void setHardwareCall(Session& session, const JsonValue& parameters, Reply& out) {
  const HardwareChoice choice{optionalText(parameters, "device").value_or(""),
                              readPeaks(parameters["peakTeraflops"]),
                              readRate(parameters["peakGigabytesPerSecond"], "A memory rate", 1e9)};
  if (!choice.device.empty() && findDeviceModel(choice.device) == nullptr) {
    throw invalidArgument(
        sentence("The device {} is not known. The table known_devices lists those that are; for "
                 "another, give its peaks.",
                 {quotedName(choice.device)}));
  }
  session.run().recentTables.clear();
  session.run().sqlIndexes.reset();
  session.run().hostSets.chooseHardware(choice);
  out.null();
}

}  // namespace

std::vector<Call> ownerCalls() {
  return {
      {"owner", ownerCall, Pace::kSliced},
      {"setHardware", setHardwareCall, Pace::kAlone},
  };
}

}  // namespace tracelane::rpc
