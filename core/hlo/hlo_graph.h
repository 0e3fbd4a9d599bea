#pragma once

#include <span>
#include <vector>

#include "core/hlo/hlo_program.h"

namespace tracelane {

// A part of a program that is small enough to draw.
struct HloGraph {
  struct Node {
    InstructionIndex instruction;
    // The node that was opened to show it.
    InstructionIndex inside = kNoInstruction;
    bool isOpen = false;
    // Its operands and users that are not drawn.
    uint32_t hiddenNeighbours = 0;
  };
  struct Edge {
    InstructionIndex from;
    InstructionIndex to;
  };

  std::vector<Node> nodes;
  std::vector<Edge> edges;
  // The limit on nodes left some out.
  bool isCutShort = false;
};

struct HloGraphRequest {
  const HloInstruction* centre;
  // In edges.
  uint32_t distance = 3;
  // These show the computations that they call.
  std::vector<InstructionIndex> opened;
  bool opensAllFusions = false;
};

// It costs what it draws, whatever the program's size.
HloGraph graphAround(const HloProgram& program, const HloGraphRequest& request);

}  // namespace tracelane
