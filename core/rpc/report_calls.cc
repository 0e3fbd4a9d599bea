// What a report says. Its caller puts that in the built template, with an export of the scope.

#include <algorithm>

#include "core/analysis/findings/findings_html.h"
#include "core/analysis/path/suggestions.h"
#include "core/base/html.h"
#include "core/base/wording.h"
#include "core/rpc/calls.h"
#include "core/rpc/open_run.h"
#include "core/rpc/parameters.h"

namespace tracelane::rpc {
namespace {

// About 300 MB of HTML, and as much as a browser opens in good time.
constexpr size_t kMostReportEvents = 20'000'000;
constexpr size_t kMostNamedHosts = 8;

struct Cut {
  size_t eventCount = 0;
  size_t trackCount = 0;
  // Once it is read back, its first event is at time zero.
  TimeRange extent{kForever, -kForever};
  std::vector<HostId> hosts;
};

Cut cutOf(const Trace& trace, const Scope& scope) {
  Cut cut;
  for (const Track* track : tracksIn(trace, scope)) {
    const size_t countBefore = cut.eventCount;
    for (uint32_t row = 0; row < track->rows.size(); ++row) {
      const auto [from, to] = eventsMeeting(*track, row, scope.range);
      cut.eventCount += to - from;
      if (from == to || track->kind == TrackKind::kUntimed) continue;
      const EventId firstId = track->firstIdOfRow[row];
      cut.extent = {std::min(cut.extent.start, trace.event(firstId + from).start),
                    std::max(cut.extent.end, trace.event(firstId + to - 1).end())};
    }
    if (cut.eventCount == countBefore) continue;
    ++cut.trackCount;
    if (std::find(cut.hosts.begin(), cut.hosts.end(), track->host) == cut.hosts.end())
      cut.hosts.push_back(track->host);
  }
  if (cut.extent.start == kForever) cut.extent = {0, 0};
  return cut;
}

std::vector<std::string> contentsOf(const Trace& trace, const Cut& cut, const JsonValue& state) {
  const size_t wholeCount = cutOf(trace, {}).eventCount;
  const bool isWhole = cut.eventCount >= wholeCount;
  std::string names;
  for (size_t i = 0; i < std::min(cut.hosts.size(), kMostNamedHosts); ++i)
    names += (i == 0 ? "" : ", ") + trace.hosts[cut.hosts[i]].name;
  std::vector<std::string> contents = {
      isWhole ? "The findings."
              : "The findings of the whole profile. The viewer sees only the cut.",
      sentence("{} of {}, over {} on {}.",
               {isWhole ? "All" : std::to_string(cut.eventCount), countText(wholeCount, "event"),
                timeText(cut.extent.duration()), countText(cut.trackCount, "track")}),
      sentence("{}: {}{}.", {countText(cut.hosts.size(), "host"), names,
                             cut.hosts.size() > kMostNamedHosts ? " and more" : ""}),
      "Names and arguments as recorded, which may include paths, shapes and compiled programs."};
  if (!state.items.empty())
    contents.push_back(
        sentence("Your view, with {}.", {countText(state["marks"].items.size(), "mark")}));
  return contents;
}

std::string findingsOf(Session& session) {
  HostSet& allHosts = session.run().hostSets.get();
  for (const HostId host : allHosts.hosts()) allHosts.model().account(host);
  const std::vector<Prediction> suggestions =
      allHosts.hasTimeline() ? suggestChanges(allHosts) : std::vector<Prediction>();
  return findingsHtml(explain(allHosts), suggestions);
}

void findingsHtmlCall(Session& session, const JsonValue&, Reply& out) {
  out.value(findingsOf(session));
}

void reportCall(Session& session, const JsonValue& parameters, Reply& out) {
  const Trace& trace = session.trace();
  const Cut cut = cutOf(trace, readScope(parameters));
  if (cut.eventCount > kMostReportEvents) {
    throw Error(
        "limit-exceeded",
        sentence("A report holds at most {} events, and this has {}. Choose a range or some "
                 "hosts.",
                 {std::to_string(kMostReportEvents), std::to_string(cut.eventCount)}));
  }
  if (cut.eventCount == 0 && trace.idCount() > 0) throw invalidArgument("That cut has no events.");
  const std::string findings = findingsOf(session);
  const std::string& title = requiredText(parameters, "title");
  const std::vector<std::string> contents = contentsOf(trace, cut, parameters["state"]);

  JsonWriter settings;
  settings.beginObject().field("version", 1).key("originMs").millis(cut.extent.start);
  // The export of a lone host does not name it.
  settings.field("hostName", trace.hosts[0].name);
  parameters["state"].write(settings.key("state"));
  std::string items;
  out.beginObject().key("contents").beginArray();
  for (const std::string& item : contents) {
    out.value(item);
    items += textElement("li", item);
  }
  const bool isXSpace = std::all_of(trace.hosts.begin(), trace.hosts.end(), [](const Host& host) {
    return host.format == format::kXSpace || !host.hasTimeline;
  });
  out.endArray().field("format", isXSpace ? "xspace" : "json");
  out.field("html", textElement("title", title) + textElement("h1", title) + findings +
                        "<h3>In this file</h3>" + element("ul", items) +
                        textElement("div hidden id=settings", settings.endObject().take()));
  out.endObject();
}

}  // namespace

std::vector<Call> reportCalls() {
  return {{"findingsHtml", findingsHtmlCall, Pace::kSliced}, {"report", reportCall, Pace::kSliced}};
}

}  // namespace tracelane::rpc
