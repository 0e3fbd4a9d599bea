#include "core/hlo/hlo_graph.h"

#include <algorithm>

#include "proto/hlo.pb.h"

namespace tracelane {
namespace {

// Past these a drawing cannot be read, and takes seconds to lay out.
constexpr size_t kMostNodesOfComputation = 100;
constexpr size_t kMostNodes = 300;
// A tuple of all weights, or a constant that everything uses, would fill the drawing alone.
constexpr size_t kMostNeighboursOfCentre = 24;
constexpr size_t kMostNeighbours = 6;

class GraphBuilder {
 public:
  GraphBuilder(const HloProgram& program, const HloGraphRequest& request)
      : program_(&program), request_(&request) {}

  HloGraph build() && {
    addAround(program_->indexOf(*request_->centre), request_->distance, kNoInstruction);
    for (size_t i = 0; i < graph_.nodes.size(); ++i) open(i);
    for (HloGraph::Node& node : graph_.nodes) connect(node);
    return std::move(graph_);
  }

 private:
  [[nodiscard]] const HloInstruction& at(InstructionIndex index) const {
    return program_->instructions()[index];
  }
  [[nodiscard]] bool isDrawn(InstructionIndex index) const {
    return places_.find(index) != KeyTable::kAbsent;
  }

  // Breadth first.
  void addAround(InstructionIndex centre, uint32_t distance, InstructionIndex inside) {
    const size_t first = graph_.nodes.size();
    std::vector<uint32_t> distances;
    const auto add = [&](InstructionIndex index, uint32_t away) {
      if (index == kNoInstruction || isDrawn(index)) return;
      if (distances.size() == kMostNodesOfComputation || graph_.nodes.size() == kMostNodes) {
        graph_.isCutShort = true;
        return;
      }
      places_.add(index, static_cast<uint32_t>(graph_.nodes.size()));
      graph_.nodes.push_back({index, inside});
      distances.push_back(away);
    };
    add(centre, 0);
    for (size_t i = 0; i < distances.size() && distances[i] < distance; ++i) {
      const HloInstruction& instruction = at(graph_.nodes[first + i].instruction);
      const size_t most =
          i == 0 || inside != kNoInstruction ? kMostNeighboursOfCentre : kMostNeighbours;
      for (const auto* list : {&instruction.operands, &instruction.users}) {
        if (i > 0 && list->size() > most) continue;
        for (size_t k = 0; k < std::min(most, list->size()); ++k) add((*list)[k], distances[i] + 1);
      }
    }
  }

  void open(size_t place) {
    const InstructionIndex index = graph_.nodes[place].instruction;
    const std::vector<InstructionIndex>& asked = request_->opened;
    const bool isAsked = std::find(asked.begin(), asked.end(), index) != asked.end();
    if (!isAsked && !(request_->opensAllFusions && at(index).opcode == "fusion")) return;
    const size_t before = graph_.nodes.size();
    for (const uint32_t called : at(index).called) {
      const InstructionIndex root = program_->computations()[called].root;
      if (root == kNoInstruction) continue;
      addAround(root, UINT32_MAX, index);
      if (isDrawn(root)) graph_.edges.push_back({root, index});
    }
    graph_.nodes[place].isOpen = graph_.nodes.size() > before;
  }

  // The caller's operand that a parameter stands for.
  [[nodiscard]] InstructionIndex argumentOf(const HloGraph::Node& parameter) const {
    const HloInstruction& caller = at(parameter.inside);
    auto position = static_cast<size_t>(at(parameter.instruction).message->parameter_number());
    if (caller.opcode == "conditional") {
      const auto branch = std::find(caller.called.begin(), caller.called.end(),
                                    at(parameter.instruction).computation);
      position = 1 + static_cast<size_t>(branch - caller.called.begin());
    }
    return position < caller.operands.size() ? caller.operands[position] : kNoInstruction;
  }

  static bool passesOperandsOn(const HloInstruction& caller) {
    return caller.opcode == "fusion" || caller.opcode == "call" || caller.opcode == "while" ||
           caller.opcode == "conditional" || caller.opcode == "async-start";
  }

  void connect(HloGraph::Node& node) {
    const HloInstruction& instruction = at(node.instruction);
    KeyTable connected;
    for (size_t i = 0; i < instruction.operands.size(); ++i) {
      const InstructionIndex input = instruction.operands[i];
      if (connected.slot(input) != nullptr) continue;
      connected.add(input, 0);
      const bool isPredicate = i == 0 && instruction.opcode == "conditional";
      if (!isDrawn(input)) {
        ++node.hiddenNeighbours;
      } else if (!node.isOpen || isPredicate || !passesOperandsOn(instruction)) {
        graph_.edges.push_back({input, node.instruction});
      }
    }
    for (const InstructionIndex user : instruction.users)
      node.hiddenNeighbours += isDrawn(user) ? 0 : 1;
    if (node.inside == kNoInstruction || instruction.opcode != "parameter" ||
        !passesOperandsOn(at(node.inside)))
      return;
    if (const InstructionIndex input = argumentOf(node); isDrawn(input))
      graph_.edges.push_back({input, node.instruction});
  }

  const HloProgram* program_;
  const HloGraphRequest* request_;
  HloGraph graph_;
  KeyTable places_;
};

}  // namespace

HloGraph graphAround(const HloProgram& program, const HloGraphRequest& request) {
  return GraphBuilder(program, request).build();
}

}  // namespace tracelane
