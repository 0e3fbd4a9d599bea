#include "core/analysis/findings/finding_context.h"

#include <algorithm>

#include "core/base/wording.h"

namespace tracelane {

FindingContext::FindingContext(HostSet& allHosts)
    : hostSet(allHosts),
      model(allHosts.model()),
      trace(allHosts.trace()),
      roles(allHosts.roles()),
      typical(allHosts),
      claims_(trace.hosts.size()) {}

Finding& FindingContext::add(std::string_view code, const Step* step) {
  Finding& finding = findings.emplace_back();
  finding.code = code;
  if (step != nullptr) {
    finding.host = step->host;
    finding.step = step->name;
    finding.range = step->window;
  }
  return finding;
}

Picos FindingContext::referenceDuration() const {
  return typical.steps.empty() ? trace.duration() : typical.duration;
}

const TimeByLabel& FindingContext::timeByLabel(const Step& step) {
  std::unique_ptr<TimeByLabel>& kept = itemFor(step.event, contentsIndex_, contents_);
  if (!kept) kept = std::make_unique<TimeByLabel>(model, step.host, step.window);
  return *kept;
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
  // "train" and "eval" read well before "step". The name of a runtime's call does not.
  constexpr size_t kLongestKind = 12;
  const std::string_view kind = trace.strings[step.kind];
  const bool plain =
      kind.empty() || endsWithAny(kind, {"step", "Step"}) || kind.size() > kLongestKind;
  return sentence("{}step {}{}", {plain ? "" : sentence("{} ", {kind}),
                                  std::to_string(*step.number), onHost(step.host)});
}

std::string FindingContext::onHost(HostId host) const {
  return trace.hosts.size() > 1 ? " on " + trace.hosts[host].name : "";
}

Figure listSteps(const std::vector<const Step*>& steps) {
  Figure figure{"Steps"};
  for (const Step* step : steps) {
    if (!figure.text.empty()) figure.text += ", ";
    figure.text += step->number     ? std::to_string(*step->number)
                   : step->inferred ? std::string(lastPart(step->name, " "))
                                    : step->name;
  }
  return figure;
}

}  // namespace tracelane
