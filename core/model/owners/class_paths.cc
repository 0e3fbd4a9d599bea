#include "core/model/owners/class_paths.h"

#include "core/dialects/owner_names.h"

namespace tracelane {

ClassPaths::ClassPaths(const PathTree& modules) {
  for (PathIndex index = 1; index < modules.size(); ++index) {
    const PathTree::Node& node = modules[index];
    folded_.push_back(tree_.child(
        folded_[node.parent], names_.intern(classOfModule(modules.name(index))), node.isModule));
  }
}

}  // namespace tracelane
