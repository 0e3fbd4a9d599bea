#pragma once

// Which plane and line each track becomes. XSpace's readers tell a plane's kind by its name and
// draw only one host plane, so the processes of other formats are renamed and merged to suit them.

#include <string>
#include <vector>

#include "core/query/scope.h"

namespace tracelane {

struct LineLayout {
  const Track* track;
  int64_t id;
  std::string name;
  // Zero where the id gives the line's place.
  int64_t displayId = 0;
};

struct PlaneLayout {
  int64_t id = 0;
  std::string name;
  // In the order of their tracks' ids.
  std::vector<LineLayout> lines;
  std::vector<RawArg> stats;
  std::vector<TypeId> definitions;
  // The Unix time of time zero, on the one plane that holds it.
  std::optional<int64_t> profileStartNs;
  // See base/host_list.h. On the same plane.
  std::string hostList;
};

struct SpaceLayout {
  std::vector<PlaneLayout> planes;
  std::vector<HostId> hosts;
};

SpaceLayout layOutSpace(const Trace& trace, const Scope& scope);

}  // namespace tracelane
