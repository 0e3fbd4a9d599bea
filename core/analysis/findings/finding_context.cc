#include "core/analysis/findings/finding_context.h"

#include <algorithm>

#include "core/base/wording.h"

namespace tracelane {

namespace {

// Of the time of all steps. What is wrong with a rarer kind costs next to nothing.
constexpr double kLeastKindShare = 0.1;

std::vector<Subject> subjectsOf(HostSet& hostSet, const std::vector<KindSummary>& kinds) {
  if (kinds.empty()) return {wholeProfile(hostSet)};
  std::vector<Subject> subjects;
  for (const KindSummary& kind : kinds) {
    if (!kind.isAccounted || (&kind != kinds.data() && kind.share < kLeastKindShare)) continue;
    const std::string what = kinds.size() > 1 ? kindPhrase(kind.name) : "step";
    subjects.push_back({(kind.count > 1 ? "The typical " : "The ") + what, kind.split,
                        kind.duration, static_cast<Picos>(kind.count), kind.example->host,
                        kind.example->window, &kind});
  }
  return subjects;
}

}  // namespace

Subject wholeProfile(HostSet& hostSet) {
  SplitMean mean;
  SplitMean recorded;
  for (const HostId host : hostSet.ranks()) {
    const HostAccount& account = hostSet.model().account(host);
    TimeSplit split = account.whole;
    // Before the first work and after the last, the host only starts and stops the recording.
    for (const reason::Reason idle : {reason::kBetweenOps, reason::kSleep, reason::kUnrecorded}) {
      if (hostSet.roles().host(host).hasStreams)
        split.reasons[idle] = account.whileActive.reasons[idle];
    }
    mean.add(split);
    recorded.add(account.whole);
  }
  const HostId host = hostSet.ranks()[0];
  const Host& first = hostSet.trace().hosts[host];
  return {"The profile",
          mean.over(mean.duration()),
          recorded.duration(),
          1,
          host,
          {first.clock.offset, first.clock.offset + first.duration}};
}

std::string Subject::describe(Picos time) const {
  return sentence("{} ({})", {timeText(time), percentText(toMillis(time), toMillis(duration))});
}

FindingContext::FindingContext(HostSet& allHosts)
    : hostSet(allHosts),
      model(allHosts.model()),
      trace(allHosts.trace()),
      roles(allHosts.roles()),
      ranks(allHosts.ranks()),
      kinds(summariseKinds(allHosts)),
      subjects(subjectsOf(allHosts, kinds)),
      claims_(trace.hosts.size()) {}

Finding& FindingContext::add(std::string_view code, const Step* step) {
  Finding& finding = findings.emplace_back();
  finding.code = code;
  if (step != nullptr) {
    finding.host = step->host;
    finding.step = step->name;
    finding.range = {std::min(step->span.start, step->window.start), step->window.end};
  }
  return finding;
}

Finding& FindingContext::add(std::string_view code, const Subject& subject) {
  Finding& finding = add(code);
  finding.host = subject.host;
  finding.range = subject.range;
  return finding;
}

Finding* FindingContext::find(std::string_view code) {
  for (Finding& finding : findings) {
    if (finding.code == code) return &finding;
  }
  return nullptr;
}

Picos FindingContext::referenceDuration() const {
  return kinds.empty() ? trace.duration() : kinds[0].duration;
}

const TimeByLabel& FindingContext::timeByLabel(const Step& step, DeviceIndex device) {
  return timesByLabel_.try_emplace({&step, device}, model, step, device).first->second;
}

const TimeByLabel& FindingContext::timeByLabel(const Subject& subject) {
  return timesByLabel_.try_emplace({&subject, kNoDevice}, model, subject.host, subject.range)
      .first->second;
}

void FindingContext::claim(const SharedStep& step) {
  for (const MeasuredStep& ref : step.ofHosts) {
    const Step& own = *ref.step;
    const bool follows = ref.index > 0 && ref.step[-1].hasNext;
    const Picos start =
        follows ? std::min(ref.step[-1].window.end, own.window.start) : own.window.start;
    claim(own.host, {start, std::max(own.window.end, own.window.start + own.period)});
  }
}

void FindingContext::claim(HostId host, TimeRange range) {
  std::vector<TimeRange>& claims = claims_[host];
  const auto first = std::partition_point(
      claims.begin(), claims.end(), [&](TimeRange claimed) { return claimed.end < range.start; });
  auto last = first;
  for (; last != claims.end() && last->start <= range.end; ++last) {
    range = {std::min(range.start, last->start), std::max(range.end, last->end)};
  }
  claims.insert(claims.erase(first, last), range);
}

bool FindingContext::isClaimed(HostId host, TimeRange range) const {
  const std::vector<TimeRange>& claims = claims_[host];
  auto at = std::partition_point(claims.begin(), claims.end(),
                                 [&](TimeRange claimed) { return claimed.end < range.start; });
  Picos covered = 0;
  for (; at != claims.end() && at->start <= range.end; ++at) {
    covered += std::min(at->end, range.end) - std::max(at->start, range.start);
  }
  return covered > range.duration() / 2;
}

std::string FindingContext::nameOf(const Step& step) const {
  if (step.inferred) return sentence("inferred {}{}", {step.name, onHost(step.host)});
  if (!step.number) return sentence("step {}{}", {quotedName(step.name), onHost(step.host)});
  return sentence("{} {}{}", {kindPhrase(trace.strings[step.markerKind]),
                              std::to_string(*step.number), onHost(step.host)});
}

std::string kindPhrase(std::string_view kind, bool plural) {
  const std::string_view marker = takePart(kind, " with ");
  // "train" and "eval" read well before "step". The name of a runtime's call does not.
  constexpr size_t kLongestWord = 12;
  const bool plain =
      marker.empty() || endsWithAny(marker, {"step", "Step"}) || marker.size() > kLongestWord;
  return sentence("{}step{}{}{}", {plain ? "" : sentence("{} ", {marker}), plural ? "s" : "",
                                   kind.empty() ? "" : " with ", kind});
}

std::string_view deviceName(const Roles& roles, HostId host, DeviceIndex device) {
  const std::vector<Device>& devices = roles.host(host).devices;
  return device < devices.size() ? devices[device].name : std::string_view();
}

Picos costOf(Picos each, Picos count) {
  return fromMillis(toMillis(each) * static_cast<double>(count));
}

std::string FindingContext::onHost(HostId host) const {
  return ranks.size() > 1 ? " on " + trace.hosts[host].name : "";
}

std::string listSteps(const std::vector<const Step*>& steps) {
  std::string list;
  for (const Step* step : steps) {
    if (!list.empty()) list += ", ";
    list += step->number     ? std::to_string(*step->number)
            : step->inferred ? std::string(lastPart(step->name, " "))
                             : step->name;
  }
  return list;
}

}  // namespace tracelane
