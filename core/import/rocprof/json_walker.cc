#include "core/import/rocprof/json_walker.h"

#include "core/base/json_value.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

constexpr size_t kIncomplete = std::string_view::npos;

bool separates(char c) { return isSpace(c) || c == ',' || c == ':'; }
bool closes(char c) { return c == '}' || c == ']'; }

size_t skipSeparators(std::string_view text, size_t at) {
  while (at < text.size() && separates(text[at])) ++at;
  return at;
}

// Where the value that starts at `at` ends. It looks only at quotes and brackets.
size_t endOfValue(std::string_view text, size_t at) {
  size_t depth = 0;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
      if (at < text.size() && depth == 0) return at + 1;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (depth == 0) {
      if (separates(c) || closes(c)) return at;
    } else if (closes(c) && --depth == 0) {
      return at + 1;
    }
  }
  return kIncomplete;
}

}  // namespace

bool JsonText::takeItem(std::string_view& key, JsonText& value) {
  // After the first item, it starts where the last one ended.
  size_t start = skipSeparators(text_, text_.starts_with('{') || text_.starts_with('[') ? 1 : 0);
  size_t end = endOfValue(text_, start);
  if (end == kIncomplete || end == start) return false;
  key = {};
  if (text_[start] == '"' && trimmed(text_.substr(end, skipSeparators(text_, end) - end)) == ":") {
    key = text_.substr(start + 1, end - start - 2);
    start = skipSeparators(text_, end);
    end = endOfValue(text_, start);
    if (end == kIncomplete) return false;
  }
  value = JsonText(text_.substr(start, end - start));
  text_.remove_prefix(end);
  return true;
}

JsonText JsonText::operator[](std::string_view wanted) const {
  std::string_view key;
  JsonText value;
  for (JsonText rest = *this; rest.takeItem(key, value);) {
    if (key == wanted) return value;
  }
  return JsonText();
}

std::optional<int64_t> JsonText::integer() const {
  // A script that saves the file again may quote a large number, or give it a point.
  std::string_view digits = text_.starts_with('"') ? text_.substr(1, text_.size() - 2) : text_;
  if (digits.ends_with(".0")) digits.remove_suffix(2);
  const std::optional<uint64_t> bits = parseUnsigned(digits);
  return bits ? static_cast<int64_t>(*bits) : parseInteger(digits);
}

std::string JsonText::text() const {
  if (text_.size() < 2 || text_[0] != '"') return {};
  const std::string_view raw = text_.substr(1, text_.size() - 2);
  std::string decoded;
  return decodeJsonEscapes(raw, decoded) ? decoded : std::string(raw);
}

size_t JsonWalker::consume(std::string_view bytes, bool /*atEnd*/) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (offset() == 0 && bytes.size() < kByteOrderMark.size()) return 0;
  size_t used = offset() == 0 && bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  while (wantsMore()) {
    used = skipSeparators(bytes, used);
    const size_t taken = used < bytes.size() ? step(bytes.substr(used)) : 0;
    if (taken == 0) break;
    used += taken;
  }
  return used;
}

size_t JsonWalker::step(std::string_view bytes) {
  const bool inObject = closers_.ends_with('}');
  if (!closers_.empty() && bytes[0] == closers_.back()) {
    leave();
    if (closers_.empty()) stop();
    return 1;
  }
  if (closes(bytes[0]) || (inObject && bytes[0] != '"')) {
    isDamaged_ = true;
    stop();
    return 0;
  }
  const size_t keyEnd = inObject ? endOfValue(bytes, 0) : 0;
  const size_t start = keyEnd == kIncomplete ? bytes.size() : skipSeparators(bytes, keyEnd);
  if (start == bytes.size()) return 0;
  path_.emplace_back(inObject ? bytes.substr(1, keyEnd - 2) : "");
  if ((bytes[start] == '{' || bytes[start] == '[') && enters(path_, bytes[start] == '[')) {
    closers_ += bytes[start] == '{' ? '}' : ']';
    return start + 1;
  }
  const size_t end = endOfValue(bytes, start);
  if (end != kIncomplete) onValue(path_, JsonText(bytes.substr(start, end - start)));
  path_.pop_back();
  return end == kIncomplete ? 0 : end;
}

void JsonWalker::leave() {
  onLeave(path_);
  path_.pop_back();
  closers_.pop_back();
}

void JsonWalker::close(std::string_view rest) {
  Ending ending = wantsMore() ? Ending::kCutOff : Ending::kWhole;
  if (isDamaged_) ending = Ending::kDamaged;
  while (!closers_.empty()) leave();
  onEnd(ending, offset() + (ending == Ending::kCutOff ? rest.size() : 0));
}

}  // namespace tracelane
