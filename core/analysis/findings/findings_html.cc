#include "core/analysis/findings/findings_html.h"

#include <cmath>

#include "core/base/html.h"
#include "core/base/json_writer.h"
#include "core/base/wording.h"

namespace tracelane {
namespace {

std::string partRows(const KindSummary& kind) {
  std::string rows;
  for (uint8_t i = 0; i < part::kCount; ++i) {
    const Picos time = kind.split.part(part::Part{i});
    if (time < kind.duration / 2000 || time == 0) continue;
    const std::string share =
        percentText(static_cast<double>(time), static_cast<double>(kind.duration));
    rows += element("tr", textElement("th", part::kPhrases[i]) + textElement("td", timeText(time)) +
                              textElement("td", share) +
                              sentence("<td><meter max={} value={}></meter></td>",
                                       {std::to_string(kind.duration), std::to_string(time)}));
  }
  return rows;
}

std::string figureText(const Figure& figure) {
  if (!figure.text.empty()) return figure.text;
  if (!std::isfinite(figure.value)) return "unknown";
  if (figure.unit == "ms") return timeText(fromMillis(figure.value));
  if (figure.unit == "bytes") return bytesText(figure.value);
  return JsonWriter().value(std::round(figure.value * 100) / 100).take();
}

std::string findingItem(const Finding& finding) {
  std::string html = textElement("p class=finding", finding.summary);
  for (const std::string& evidence : finding.evidence) html += textElement("p", evidence);
  std::string figures = finding.cost ? "Cost: " + timeText(*finding.cost) : "";
  for (const Figure& figure : finding.figures)
    figures +=
        sentence("{}{}: {}", {figures.empty() ? "" : "; ", figure.label, figureText(figure)});
  html += textElement("p class=figures", figures);
  if (!finding.advice.empty()) html += textElement("p class=advice", "Try: " + finding.advice);
  return element("li", html);
}

}  // namespace

std::string findingsHtml(const Explanation& explanation,
                         const std::vector<Prediction>& suggestions) {
  std::string html = textElement("p class=verdict", explanation.summary);
  if (!explanation.kinds.empty() && explanation.kinds[0].isAccounted)
    html += element("table", partRows(explanation.kinds[0]));
  std::string items;
  for (const Finding& finding : explanation.findings) items += findingItem(finding);
  if (!items.empty()) html += "<h3>Findings</h3>" + element("ol", items);
  items.clear();
  for (const Prediction& suggestion : suggestions) items += textElement("li", suggestion.summary);
  if (!items.empty()) html += "<h3>What a change would gain</h3>" + element("ul", items);
  return html;
}

}  // namespace tracelane
