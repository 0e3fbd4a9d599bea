// A message's length precedes it on the wire. So each plane is encoded twice: once to be measured,
// and once to be written.

#include "core/export/xspace/xspace_exporter.h"

#include <utility>

#include "core/export/xspace/plane_encoder.h"
#include "core/export/xspace/wire_writer.h"
#include "proto/xplane.pb.h"

namespace tracelane {
namespace {

using proto::XLine;
using proto::XPlane;
using proto::XSpace;

// All of a line that precedes its events. A line without events is left out.
std::string lineHead(const LineLayout& line, uint64_t eventBytes) {
  if (eventBytes == 0) return {};
  std::string fields;
  appendNumber(fields, XLine::kIdFieldNumber, line.id);
  appendBytes(fields, XLine::kNameFieldNumber, line.name);
  if (line.displayId != 0) appendNumber(fields, XLine::kDisplayIdFieldNumber, line.displayId);
  std::string head;
  appendHeader(head, XPlane::kLinesFieldNumber, fields.size() + eventBytes);
  return head + fields;
}

ExportRequest narrowedTo(ExportRequest request, const PlaneLayout& plane) {
  request.scope.tracks.emplace();
  for (const LineLayout& line : plane.lines) request.scope.tracks->push_back(line.track->id);
  return request;
}

class PlaneWriter {
 public:
  // Appends what precedes the plane's lines.
  PlaneWriter(const Trace& trace, const PlaneLayout& plane, const ExportRequest& request,
              std::string& out)
      : encoder_(trace, plane), events_(trace, request) {
    std::string fields;
    if (plane.id != 0) appendNumber(fields, XPlane::kIdFieldNumber, plane.id);
    appendBytes(fields, XPlane::kNameFieldNumber, plane.name);
    const uint64_t restBytes = measure(plane, SelectedEvents(trace, request));
    appendHeader(out, XSpace::kPlanesFieldNumber, fields.size() + restBytes);
    out += fields;
  }

  // Appends one more field. False once the plane is complete.
  bool appendNext(std::string& out) {
    if (const Event* event = track_ != nullptr ? events_.nextEvent() : nullptr) {
      encoder_.appendEvent(out, *event, track_->kind);
    } else if ((track_ = events_.nextTrack()) != nullptr) {
      out += lineHeads_[lineCount_++];
    } else if (tailCount_ < encoder_.tailCount()) {
      encoder_.appendTail(out, tailCount_++);
    } else {
      return false;
    }
    return true;
  }

 private:
  uint64_t measure(const PlaneLayout& plane, SelectedEvents events) {
    uint64_t totalBytes = 0;
    std::string scratch;
    for (const LineLayout& line : plane.lines) {
      uint64_t eventBytes = 0;
      events.nextTrack();
      while (const Event* event = events.nextEvent()) {
        scratch.clear();
        encoder_.appendEvent(scratch, *event, line.track->kind);
        eventBytes += scratch.size();
      }
      totalBytes += lineHeads_.emplace_back(lineHead(line, eventBytes)).size() + eventBytes;
    }
    for (size_t i = 0; i < encoder_.tailCount(); ++i) {
      scratch.clear();
      encoder_.appendTail(scratch, i);
      totalBytes += scratch.size();
    }
    return totalBytes;
  }

  PlaneEncoder encoder_;
  SelectedEvents events_;
  std::vector<std::string> lineHeads_;
  const Track* track_ = nullptr;
  size_t lineCount_ = 0;
  size_t tailCount_ = 0;
};

class XSpaceExporter final : public Exporter {
 public:
  XSpaceExporter(const Trace& trace, const ExportRequest& request)
      : trace_(&trace), request_(request), space_(layOutSpace(trace, request.scope)) {}

  std::string next() override {
    std::string out;
    while (out.size() < kPieceBytes) {
      if (plane_ && plane_->appendNext(out)) continue;
      plane_.reset();
      if (planeCount_ == space_.planes.size()) {
        for (const HostId host : std::exchange(space_.hosts, {})) {
          appendBytes(out, XSpace::kHostnamesFieldNumber, toValidUtf8(trace_->hosts[host].name));
        }
        break;
      }
      const PlaneLayout& layout = space_.planes[planeCount_++];
      plane_.emplace(*trace_, layout, narrowedTo(request_, layout), out);
    }
    return out;
  }

 private:
  const Trace* trace_;
  ExportRequest request_;
  SpaceLayout space_;
  size_t planeCount_ = 0;
  std::optional<PlaneWriter> plane_;
};

}  // namespace

std::unique_ptr<Exporter> xspaceExporter(const Trace& trace, const ExportRequest& request) {
  return std::make_unique<XSpaceExporter>(trace, request);
}

}  // namespace tracelane
