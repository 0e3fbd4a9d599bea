#include "core/model/links/collective_details.h"

#include "core/dialects/torch_cost.h"
#include "core/hlo/hlo_cost.h"

namespace tracelane {
namespace {

std::string_view typeNamed(std::string_view text) {
  const Name name(text);
  if (name.means(Meaning::kReduceScatter)) return collective::kReduceScatter;
  if (name.means(Meaning::kAllReduce)) return collective::kAllReduce;
  if (name.means(Meaning::kAllGather)) return collective::kAllGather;
  if (name.means(Meaning::kAllToAll)) return collective::kAllToAll;
  if (name.means(Meaning::kBroadcast)) return collective::kBroadcast;
  if (name.means(Meaning::kPermute)) return collective::kPermute;
  if (name.means(Meaning::kBarrier)) return collective::kBarrier;
  if (name.means(Meaning::kSend))
    return name.means(Meaning::kReceive) ? collective::kSendReceive : collective::kSend;
  return name.means(Meaning::kReceive) ? collective::kReceive : collective::kOther;
}

double instructionBytes(const OpOrigin& origin, const Tally& tally, std::string_view type) {
  const bool gathers = type == collective::kAllGather;
  if (!gathers && type != collective::kReduceScatter) {
    // XLA counts an operand and a result, which here are both the size of the message.
    if (!std::isnan(tally.bytes)) return tally.bytes / static_cast<double>(tally.count) / 2;
    return origin.instruction != nullptr ? bytesAccessedBy(*origin.program, *origin.instruction) / 2
                                         : kUnknown;
  }
  if (origin.instruction == nullptr) return kUnknown;
  const double result = resultBytesOf(*origin.instruction);
  return gathers ? result : bytesAccessedBy(*origin.program, *origin.instruction) - result;
}

}  // namespace

CollectiveDetails describeCollective(RunModel& model, HostId host, const HostTallies& tallies,
                                     const Tally& tally) {
  const Trace& trace = model.trace();
  // The surest first: the event, the call that made it a collective, then the ops around that.
  std::vector<EventRef> witnesses{tally.longest};
  if (tally.caller != kNoTally) witnesses.push_back(tallies.tallies[tally.caller].longest);
  for (TallyIndex op = tally.owner;
       op != kNoTally &&
       model.roles()[tallies.tallies[op].longest].has(trait::kCallsCollective | trait::kCollective);
       op = tallies.tallies[op].owner) {
    witnesses.push_back(tallies.tallies[op].longest);
  }
  const auto read = [&](Field field) {
    for (const EventRef& witness : witnesses) {
      if (const ArgValue value = fieldOf(trace, witness, field)) return value;
    }
    return ArgValue();
  };
  const auto number = [&](Field field) { return read(field).number().value_or(kUnknown); };

  CollectiveDetails details{.givenName = read(Field::kCollectiveType).toString(),
                            .group = read(Field::kGroupName).toString(),
                            .groupSize = number(Field::kGroupSize)};
  const OpOrigin origin = model.origins(host).of(tally.longest);
  details.type = typeNamed(details.givenName);
  if (details.type == collective::kOther)
    details.type =
        typeNamed(origin.instruction != nullptr ? origin.instruction->opcode : origin.hloName());
  // A kernel's name comes last: one kernel serves many collectives.
  for (size_t i = 1; i <= witnesses.size() && details.type == collective::kOther; ++i) {
    details.type = typeNamed(trace.name(witnesses[i % witnesses.size()]));
  }

  const double elements =
      std::fmax(number(Field::kElementCount),
                std::fmax(number(Field::kInputElements), number(Field::kOutputElements)));
  details.messageBytes = elements * torchElementBytes(read(Field::kElementType).text());
  for (const EventRef& witness : witnesses) {
    if (std::isnan(details.messageBytes)) details.messageBytes = firstInputBytes(trace, witness);
  }
  if (std::isnan(details.messageBytes) && !origin.hloPath.empty())
    details.messageBytes = instructionBytes(origin, tally, details.type);
  return details;
}

}  // namespace tracelane
