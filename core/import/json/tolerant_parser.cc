#include "core/import/json/tolerant_parser.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/import/json/string_end.h"

namespace tracelane {
namespace {

// Trying at every level would make deep damage quadratic.
constexpr size_t kDeepestStrictTry = 4;

}  // namespace

JsonValue TolerantParser::event() {
  JsonValue object;
  const bool opened = (*input_)[0] == '{';
  if (opened && readStrict(object)) return object;
  if (opened) {
    ++at_;
  } else {
    repairSyntax();
  }
  readItems(object, 0, false);
  return object;
}

JsonValue TolerantParser::member(const Lookahead::Key& key) {
  if (key.quoteCount != 2) repairSyntax();
  JsonValue value;
  value.key = decode(key.name);
  at_ = key.valueAt;
  readValue(value, 0, false);
  return value;
}

void TolerantParser::readValue(JsonValue& out, size_t depth, bool inArray) {
  at_ = input_->skipSpace(at_);
  const char c = (*input_)[at_];
  if (c != '{' && c != '[') return c == '"' ? readString(out, inArray) : readBare(out, inArray);
  if (depth >= kMaxJsonDepth) {
    throw limitExceeded("JSON nesting", kMaxJsonDepth, "levels", fileOffset_ + at_);
  }
  if (depth < kDeepestStrictTry && readStrict(out)) return;
  ++at_;
  readItems(out, depth + 1, c == '[');
}

// What is valid is read as JSON says, even if it looks like an event or a run-on string.
bool TolerantParser::readStrict(JsonValue& out) {
  const std::string_view rest = input_->text().substr(at_);
  const size_t length = input_->strictLength(at_);
  if (length == 0 || length > kMaxStringBytes) return false;
  // A bracket inside an unescaped string can end a value too soon.
  const size_t after = at_ + length;
  if (!input_->isEnd(after) && !isSpace(rest[length]) &&
      !contains(",]}{", rest.substr(length, 1))) {
    return false;
  }
  JsonValue strict = JsonValue::parse(rest.substr(0, length)).value_or(JsonValue());
  out.kind = strict.kind;
  out.items = std::move(strict.items);
  at_ += length;
  return true;
}

void TolerantParser::readItems(JsonValue& out, size_t depth, bool isArray) {
  Lookahead& input = *input_;
  out.kind = isArray ? JsonValue::Kind::kArray : JsonValue::Kind::kObject;
  const char closer = isArray ? ']' : '}';
  for (bool afterItem = false;; afterItem = true) {
    skipSeparator(afterItem, closer);
    if (input.isEnd(at_)) {
      cut_ = true;
      return;
    }
    if (input[at_] == closer) {
      ++at_;
      return;
    }
    // Its closing bracket is missing.
    if (input[at_] == ']' || input[at_] == '}' || (at_ > 0 && input.isAnchor(at_)) ||
        (isArray && input.key(at_).quoteCount == 2)) {
      return repairSyntax();
    }
    if (isArray) {
      readValue(out.items.emplace_back(), depth, true);
    } else {
      readMember(out, depth);
    }
  }
}

void TolerantParser::skipSeparator(bool afterItem, char closer) {
  const size_t next = input_->skipSpaceAndCommas(at_);
  const std::string_view gap = input_->text().substr(at_, next - at_);
  const bool betweenItems = afterItem && (*input_)[next] != closer;
  if (!input_->isEnd(next) && std::count(gap.begin(), gap.end(), ',') != (betweenItems ? 1 : 0)) {
    repairSyntax();
  }
  at_ = next;
}

void TolerantParser::readMember(JsonValue& object, size_t depth) {
  Lookahead& input = *input_;
  JsonValue& member = object.items.emplace_back();
  const std::string_view rest = input.text().substr(at_);
  const size_t quotedBytes = rest[0] == '"' ? input.strictLength(at_) : 0;
  if (quotedBytes > 0 && input[input.skipSpace(at_ + quotedBytes)] == ':') {
    member.key = decode(rest.substr(1, quotedBytes - 2));
    at_ = input.skipSpace(at_ + quotedBytes) + 1;
  } else if (const Lookahead::Key key = input.key(at_)) {
    if (key.quoteCount != 2) repairSyntax();
    member.key = decode(key.name);
    at_ = key.valueAt;
  } else if (quotedBytes > 0 && isSpace(input[at_ + quotedBytes])) {
    repairSyntax();
    member.key = decode(rest.substr(1, quotedBytes - 2));
    at_ += quotedBytes;
  } else {
    // A value with no key is kept under the empty one.
    repairSyntax();
  }
  readValue(member, depth, false);
}

void TolerantParser::readString(JsonValue& out, bool inArray) {
  const size_t from = at_ + 1;
  const StringEnd end = findStringEnd(*input_, from, inArray);
  checkStringLength(end.contentEnd - from, fileOffset_ + at_);
  if (end.repaired && !stringRepair_) stringRepair_ = fileOffset_ + at_;
  out.kind = JsonValue::Kind::kString;
  if (input_->isEnd(end.contentEnd)) {
    cut_ = true;
  } else {
    out.text = decode(input_->text().substr(from, end.contentEnd - from));
  }
  at_ = end.next;
}

void TolerantParser::readBare(JsonValue& out, bool inArray) {
  Lookahead& input = *input_;
  size_t end = at_;
  for (size_t bracketDepth = 0; !input.isEnd(end); ++end) {
    const char c = input[end];
    if (end > at_ && input.isAnchor(end)) break;
    if (c == '[' || c == '{') {
      ++bracketDepth;
    } else if ((c == ']' || c == '}') && bracketDepth > 0) {
      --bracketDepth;
    } else if (c == ']' || c == '}' || (inArray && c == ',' && bracketDepth == 0)) {
      break;
    } else if (c == ',' || isSpace(c)) {
      if (!inArray && input.continuesObject(end)) break;
      // The same answer holds for the rest of this run.
      if (!inArray) end = input.skipSpaceAndCommas(end) - 1;
    }
  }
  const std::string_view word = trimmed(input.text().substr(at_, end - at_));
  checkStringLength(word.size(), fileOffset_ + at_);
  if (word == "true" || word == "false") {
    out.kind = JsonValue::Kind::kBool;
  } else if (!word.empty() && jsonNumberLength(word) == word.size()) {
    out.kind = JsonValue::Kind::kNumber;
  } else if (word != "null") {
    repairSyntax();
    if (!word.empty()) out.kind = JsonValue::Kind::kString;
  }
  if (!out.isNull()) out.text = toValidUtf8(word);
  cut_ = cut_ || input.isEnd(end);
  at_ = end;
}

std::string TolerantParser::decode(std::string_view raw) {
  std::string text;
  const bool escapesAreValid = decodeJsonEscapes(raw, text);
  const bool hasControl =
      std::any_of(raw.begin(), raw.end(), [](char c) { return static_cast<uint8_t>(c) < 0x20; });
  if (escapesAreValid && !hasControl && isValidUtf8(raw)) return text;
  if (!stringRepair_) stringRepair_ = fileOffset_ + at_;
  return toValidUtf8(escapesAreValid ? std::string_view(text) : raw);
}

void TolerantParser::repairSyntax() {
  if (!syntaxRepair_) syntaxRepair_ = fileOffset_ + at_;
}

}  // namespace tracelane
