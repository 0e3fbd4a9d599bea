#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/base/key_table.h"
#include "core/store/string_pool.h"

namespace tracelane {

using PathIndex = uint32_t;
// The root, which stands for no owner.
constexpr PathIndex kNoPath = 0;

// Nested names, each path once. A node comes after its parent.
class PathTree {
 public:
  struct Node {
    PathIndex parent = kNoPath;
    StringId name = kEmptyString;
    uint32_t depth = 0;
    // Else it is a name scope, an annotation or a line of code.
    bool isModule = false;
  };

  explicit PathTree(const StringPool& strings) : strings_(&strings) {}

  // What lies deeper than any real program stays with its ancestor.
  PathIndex child(PathIndex parent, StringId name, bool isModule = false);

  const Node& operator[](PathIndex index) const { return nodes_[index]; }
  [[nodiscard]] size_t size() const { return nodes_.size(); }
  [[nodiscard]] std::string_view name(PathIndex index) const {
    return (*strings_)[nodes_[index].name];
  }
  // As in "Model_0/Block_3/Linear_7", and empty for the root. It lives as long as the tree.
  [[nodiscard]] std::string_view path(PathIndex index) const;
  [[nodiscard]] PathIndex commonAncestor(PathIndex a, PathIndex b) const;

 private:
  const StringPool* strings_;
  std::vector<Node> nodes_{1};
  KeyTable children_;
  mutable std::deque<std::string> paths_;
};

}  // namespace tracelane
