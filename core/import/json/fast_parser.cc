#include "core/import/json/fast_parser.h"

#include "core/base/limits.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/import/json/scanners.h"

namespace tracelane {
namespace {

// This many digits always fit an int64.
constexpr uint32_t kSafeDigits = 18;
// And this many, a double.
constexpr uint32_t kExactDigits = 15;

std::string_view between(const char* from, const char* to) {
  return {from, static_cast<size_t>(to - from)};
}

bool isPlainInteger(const char* at, DigitRun digits) {
  return digits.count - 1 < kSafeDigits && (*at != '0' || digits.count == 1);
}

[[gnu::noinline]] const char* readRareTime(const char* at, const char* end, JsonTime& time) {
  at = skipSpace(at);
  const bool quoted = *at == '"';
  const char* last = quoted ? findStringStop(++at) : at + jsonNumberLength(between(at, end));
  time = parseJsonTime(between(at, last));
  if (!time.isValid() || (quoted && *last++ != '"')) return nullptr;
  return last;
}

[[gnu::always_inline]] inline const char* readTime(const char* at, const char* end,
                                                   JsonTime& time) {
  const DigitRun whole = readDigits(at);
  const char* after = at + whole.count;
  uint64_t picos = 0;
  if (*after == '.') {
    const DigitRun fraction = readEightDigits(after + 1);
    if (fraction.count - 1 >= 6) return readRareTime(at, end, time);
    picos = fraction.value * kPowersOfTen[6 - fraction.count];
    after += 1 + fraction.count;
  }
  if (!isPlainInteger(at, whole) || (*after | 0x20) == 'e') return readRareTime(at, end, time);
  time = {static_cast<int64_t>(whole.value), static_cast<int32_t>(picos), JsonTime::State::kValid};
  return after;
}

// A negative integer, or a decimal whose digits a double holds exactly. Null for any other value.
const char* readShortNumber(const char* at, ArgKind& kind, uint64_t& bits) {
  const bool negative = *at == '-';
  at += negative ? 1 : 0;
  const DigitRun whole = readDigits(at);
  if (!isPlainInteger(at, whole)) return nullptr;
  at += whole.count;
  kind = ArgKind::kInt;
  bits = negative ? 0 - whole.value : whole.value;
  if (*at == '.') {
    const DigitRun fraction = readEightDigits(++at);
    if (fraction.count == 0 || whole.count + fraction.count > kExactDigits) return nullptr;
    at += fraction.count;
    const auto scale = static_cast<int64_t>(kPowersOfTen[fraction.count]);
    const auto digits = static_cast<int64_t>(whole.value * scale + fraction.value);
    const double value =
        static_cast<double>(digits) / static_cast<double>(negative ? -scale : scale);
    kind = ArgKind::kDouble;
    bits = load<uint64_t>(&value);
  }
  return isDigit(*at) || (*at | 0x20) == 'e' ? nullptr : at;
}

[[gnu::always_inline]] inline bool repeatsLast(const Gap& gap, std::string_view text) {
  return text.size() == gap.lastText.size() &&
         sameBytes(text.data(), gap.lastText.data(), text.size());
}

}  // namespace

[[gnu::always_inline]] inline const char* FastParser::readString(const char* at, Gap& gap,
                                                                 uint64_t& id) {
  const char* stop = findStringStop(++at);
  const std::string_view text = between(at, stop);
  if (*stop != '"' || text.size() > kMaxStringBytes) return readEscapedString(at, id);
  if (!repeatsLast(gap, text)) {
    gap.lastTextId = intern(text);
    gap.lastText = (*strings_)[gap.lastTextId];
  }
  id = gap.lastTextId;
  return stop + 1;
}

// No valid array is a prefix of another, so a guess that equals one seen before is right.
[[gnu::always_inline]] inline const char* FastParser::readArray(const char* at, Gap& gap,
                                                                uint64_t& id) {
  const std::string_view last = gap.lastText;
  if (isCheckedJson(gap.lastTextId) && last.size() <= static_cast<size_t>(end_ - at) &&
      sameBytes(at, last.data(), last.size())) {
    id = gap.lastTextId;
    return at + last.size();
  }
  const char* guess = guessArrayEnd(at);
  if (guess == nullptr) return readNested(at, id);
  const StringId known = strings_->find(between(at, guess));
  if (!isCheckedJson(known)) return readNested(at, id);
  gap.lastTextId = known;
  gap.lastText = (*strings_)[known];
  id = known;
  return guess;
}

[[gnu::always_inline]] inline const char* FastParser::readValue(const char* at, Gap& gap,
                                                                ArgKind& kind, uint64_t& bits) {
  if (isDigit(*at)) {
    const DigitRun digits = readDigits(at);
    const char* after = at + digits.count;
    if (isPlainInteger(at, digits) && *after != '.' && (*after | 0x20) != 'e') {
      kind = ArgKind::kInt;
      bits = digits.value;
      return after;
    }
  } else if (*at == '"') {
    kind = ArgKind::kText;
    return readString(at, gap, bits);
  } else if (*at == '[') {
    kind = ArgKind::kJson;
    return readArray(at, gap, bits);
  }
  ArgKind rareKind = ArgKind::kInt;
  uint64_t rareBits = 0;
  at = readRareValue(at, gap, rareKind, rareBits);
  kind = rareKind;
  bits = rareBits;
  return at;
}

const char* FastParser::parse(const char* at, const char* end, JsonEvent& event) {
  end_ = end;
  event = {};
  RawArg* arg = args_.data();
  uint64_t kinds = 0;
  Gap* gap = layouts_.root();
  while ((gap = layouts_.follow(gap, at, end)) != nullptr) {
    at += gap->size;
    if (gap->closesEvent) {
      event.args = {args_.data(), arg};
      event.shapeHash = mixHash(gap->hash + kinds + event.head.phase,
                                event.head.name | uint64_t{event.head.category} << 32);
      return at;
    }
    const Member member = gap->member;
    if (member == Member::kTs || member == Member::kDur) {
      at = readTime(at, end, member == Member::kTs ? event.ts : event.dur);
      if (at == nullptr) return nullptr;
      continue;
    }
    if (member == Member::kPhase) {
      if (*at != '"') at = skipSpace(at);
      if (at[0] != '"' || at[2] != '"' || at[1] <= '"' || at[1] == '\\') return nullptr;
      event.head.phase = phaseOf({at + 1, 1});
      at += 3;
      continue;
    }
    ArgKind kind = ArgKind::kInt;
    uint64_t bits = 0;
    at = readValue(at, *gap, kind, bits);
    if (at == nullptr) return nullptr;
    const uint64_t kindWord = uint64_t{static_cast<uint16_t>(kind)} << 32;
    if (member == Member::kArg) {
      if (arg == args_.data() + kMostArgs) return nullptr;
      // One wide store, since the encoder reads the tag as one word.
      store(&arg->tag, load<uint64_t>(&gap->tag) | kindWord);
      arg++->bits = bits;
      kinds = kinds * 5 + kindWord;
    } else if (member == Member::kPid || member == Member::kTid) {
      if (kind == ArgKind::kJson) return nullptr;
      RawArg& id = member == Member::kPid ? event.pid : event.tid;
      store(&id.tag, kindWord);
      id.bits = bits;
    } else {
      if (kind != ArgKind::kText) return nullptr;
      (member == Member::kName ? event.head.name : event.head.category) =
          static_cast<StringId>(bits);
    }
  }
  return nullptr;
}

const char* FastParser::skim(const char* at, const char* end, JsonEvent& event) {
  isSkimming_ = true;
  at = parse(at, end, event);
  isSkimming_ = false;
  return at;
}

const char* FastParser::readEscapedString(const char* const start, uint64_t& id) {
  const char* at = start;
  bool ascii = true;
  for (; *(at = findStringStop(at)) != '"'; at += *at == '\\' ? 2 : 1) {
    if (static_cast<uint8_t>(*at) < 0x20) return nullptr;
    ascii = ascii && *at == '\\';
  }
  const std::string_view raw = between(start, at);
  if (raw.size() > kMaxStringBytes || !(ascii || isValidUtf8(raw))) return nullptr;
  if (!decodeJsonEscapes(raw, decoded_)) return nullptr;
  id = intern(decoded_);
  return at + 1;
}

const char* FastParser::readNested(const char* at, uint64_t& id) {
  const size_t length = strictJsonLength(between(at, end_));
  if (length == 0 || length > kMaxStringBytes) return nullptr;
  const StringId text = intern({at, length});
  checkedJson_.resize(strings_->size());
  checkedJson_[text] = text != kEmptyString ? 1 : 0;
  id = text;
  return at + length;
}

[[gnu::noinline]] const char* FastParser::readRareValue(const char* at, Gap& gap, ArgKind& kind,
                                                        uint64_t& bits) {
  if (const char* after = readShortNumber(at, kind, bits)) return after;
  const std::string_view rest = between(at, end_);
  if (const size_t length = jsonNumberLength(rest)) {
    const RawArg number = numberArg(rest.substr(0, length), *strings_);
    kind = number.tag.kind;
    bits = number.bits;
    return at + length;
  }
  if (isSpace(*at)) {
    at = skipSpace(at);
    return readValue(at, gap, kind, bits);
  }
  kind = ArgKind::kJson;
  if (*at == '{') return readNested(at, bits);
  for (const std::string_view word : {"true", "false", "null"}) {
    if (!rest.starts_with(word)) continue;
    bits = strings_->intern(word);
    return at + word.size();
  }
  return nullptr;
}

}  // namespace tracelane
