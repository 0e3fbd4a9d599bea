#include "core/import/json/layout_trie.h"

#include <algorithm>
#include <utility>

#include "core/import/json/scanners.h"

namespace tracelane {
namespace {

constexpr size_t kMostSiblings = 32;
constexpr ptrdiff_t kLongestGapBytes = 4096;

}  // namespace

Gap* LayoutTrie::search(Gap* parent, const char* at, const char* end) {
  Gap* found = nullptr;
  size_t tried = 0;
  for (Gap* before = parent->firstChild; before != nullptr; before = before->sibling) {
    if (++tried == kMostSiblings) before->sibling = nullptr;
    if (before->sibling != nullptr && before->sibling->matches(at, end)) {
      found = before->sibling;
      before->sibling = found->sibling;
      break;
    }
  }
  if (found == nullptr) found = learn(parent, at);
  if (found == nullptr) return nullptr;
  found->sibling = parent->firstChild;
  parent->firstChild = found;
  return found;
}

Gap* LayoutTrie::learn(const Gap* parent, const char* const start) {
  Gap gap;
  gap.insideArgs = parent->insideArgs;
  bool justOpened = parent == &root_;
  const char* at = start + (justOpened ? 1 : 0);
  while (true) {
    at = skipSpace(at);
    if (*at == '}') {
      ++at;
      justOpened = false;
      gap.closesEvent = !std::exchange(gap.insideArgs, false);
      if (gap.closesEvent) break;
      continue;
    }
    if (!justOpened && *at++ != ',') return nullptr;
    at = readKey(skipSpace(at), gap);
    if (at == nullptr) return nullptr;
    if (gap.member != Member::kArgs) break;
    if (*at++ != '{') return nullptr;
    gap.insideArgs = justOpened = true;
  }
  if (at - start > kLongestGapBytes) return nullptr;
  // The chunk may end among the spaces before the value, and a part of a gap would hide the whole.
  if (!gap.closesEvent && *at == '\0') return nullptr;

  gap.size = static_cast<uint32_t>(at - start);
  const uint32_t headBytes = std::min(gap.size, Gap::kInlineBytes);
  std::copy_n(start, headBytes, gap.head.begin());
  gap.headMask = UINT32_MAX >> (Gap::kInlineBytes - headBytes);
  if (gap.size > headBytes) gap.text = (*strings_)[strings_->intern({start, gap.size})].data();
  gap.hash = mixHash(parent->hash, hashBytes({start, gap.size}));
  return &gaps_.emplace_back(gap);
}

// Returns where the value starts. Keys with escapes are left to the tolerant parser.
const char* LayoutTrie::readKey(const char* at, Gap& gap) {
  if (*at++ != '"') return nullptr;
  const char* quote = findStringStop(at);
  while ((*quote & 0x80) != 0) quote = findStringStop(quote + 1);
  const std::string_view key(at, static_cast<size_t>(quote - at));
  if (*quote != '"' || quote - at > kLongestGapBytes || !isValidUtf8(key)) return nullptr;
  at = skipSpace(quote + 1);
  if (*at != ':') return nullptr;
  gap.member = gap.insideArgs ? Member::kArg : memberOf(key);
  gap.tag = {strings_->intern(key), ArgKind::kInt,
             gap.insideArgs ? ArgPlace::kArgs : ArgPlace::kOuter};
  return skipSpace(at + 1);
}

void LayoutTrie::forget() {
  gaps_.clear();
  root_ = {};
}

}  // namespace tracelane
