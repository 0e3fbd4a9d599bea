#include "core/model/owners/path_tree.h"

namespace tracelane {

PathIndex PathTree::child(PathIndex parent, StringId name, bool isModule) {
  constexpr uint32_t kMostDepth = 100;
  if (nodes_[parent].depth == kMostDepth) return parent;
  const PathIndex index = children_.indexOf(pairKey(parent, name)) + 1;
  if (index == nodes_.size()) nodes_.push_back({parent, name, nodes_[parent].depth + 1, isModule});
  return index;
}

std::string_view PathTree::path(PathIndex index) const {
  if (paths_.size() <= index) paths_.resize(index + 1);
  std::string& text = paths_[index];
  if (!text.empty()) return text;
  std::vector<PathIndex> chain;
  for (PathIndex at = index; at != kNoPath; at = nodes_[at].parent) chain.push_back(at);
  for (auto at = chain.rbegin(); at != chain.rend(); ++at)
    text.append(at == chain.rbegin() ? "" : "/").append(name(*at));
  return text;
}

PathIndex PathTree::commonAncestor(PathIndex a, PathIndex b) const {
  while (a != b) {
    PathIndex& later = a > b ? a : b;
    later = nodes_[later].parent;
  }
  return a;
}

}  // namespace tracelane
