#pragma once

#include <vector>

#include "core/model/owners/path_tree.h"

namespace tracelane {

// A tree of modules with its repeats folded: "Model_0/Block_3" and "Model_0/Block_4" both become
// "Model/Block".
class ClassPaths {
 public:
  explicit ClassPaths(const PathTree& modules);
  // The tree points at the names.
  ClassPaths(const ClassPaths&) = delete;
  ClassPaths& operator=(const ClassPaths&) = delete;

  [[nodiscard]] const PathTree& tree() const { return tree_; }
  [[nodiscard]] PathIndex of(PathIndex module) const { return folded_[module]; }

 private:
  StringPool names_;
  PathTree tree_{names_};
  std::vector<PathIndex> folded_{kNoPath};
};

}  // namespace tracelane
