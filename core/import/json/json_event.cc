#include "core/import/json/json_event.h"

#include <array>
#include <cmath>
#include <utility>

#include "core/base/json_writer.h"
#include "core/base/numbers.h"
#include "core/store/type_encoder.h"

namespace tracelane {
namespace {

StringId internSpelling(const JsonValue& value, StringPool& strings) {
  if (value.kind == JsonValue::Kind::kString) return strings.intern(value.text);
  JsonWriter json;
  value.write(json);
  return strings.intern(json.take());
}

RawArg keyed(const JsonValue& member, ArgPlace place, StringPool& strings) {
  RawArg arg = toRawArg(member, strings);
  arg.tag.key = strings.intern(member.key);
  arg.tag.place = place;
  return arg;
}

}  // namespace

Member memberOf(std::string_view key) {
  constexpr std::array<std::pair<std::string_view, Member>, 8> kMembers = {{
      {"ph", Member::kPhase},
      {"name", Member::kName},
      {"cat", Member::kCategory},
      {"pid", Member::kPid},
      {"tid", Member::kTid},
      {"ts", Member::kTs},
      {"dur", Member::kDur},
      {"args", Member::kArgs},
  }};
  for (const auto& [name, member] : kMembers) {
    if (name == key) return member;
  }
  return Member::kArg;
}

uint32_t phaseOf(std::string_view text) {
  return text.size() == 1 && text[0] > ' ' && text[0] < 0x7f ? static_cast<uint32_t>(text[0]) : '?';
}

RawArg numberArg(std::string_view text, StringPool& strings) {
  if (text.find_first_of(".eE") != std::string_view::npos) {
    if (const double real = parseDouble(text).value_or(NAN); std::isfinite(real)) {
      return {{kEmptyString, ArgKind::kDouble}, load<uint64_t>(&real)};
    }
  } else if (const auto whole = parseInteger(text)) {
    return {{kEmptyString, ArgKind::kInt}, static_cast<uint64_t>(*whole)};
  } else if (const auto large = parseUnsigned(text)) {
    return {{kEmptyString, ArgKind::kUint}, *large};
  }
  return {{kEmptyString, ArgKind::kJson}, strings.intern(text)};
}

RawArg toRawArg(const JsonValue& value, StringPool& strings) {
  if (value.kind == JsonValue::Kind::kNumber) return numberArg(value.text, strings);
  const ArgKind kind = value.kind == JsonValue::Kind::kString ? ArgKind::kText : ArgKind::kJson;
  return {{kEmptyString, kind}, internSpelling(value, strings)};
}

JsonEvent toJsonEvent(const JsonValue& object, StringPool& strings, std::vector<RawArg>& args) {
  JsonEvent event;
  args.clear();
  for (const JsonValue& member : object.items) {
    const Member meaning = memberOf(member.key);
    if (member.isNull() && meaning != Member::kArg) continue;
    if (meaning == Member::kPhase) event.head.phase = phaseOf(member.text);
    if (meaning == Member::kName) event.head.name = internSpelling(member, strings);
    if (meaning == Member::kCategory) event.head.category = internSpelling(member, strings);
    if (meaning == Member::kPid) event.pid = toRawArg(member, strings);
    if (meaning == Member::kTid) event.tid = toRawArg(member, strings);
    if (meaning == Member::kTs || meaning == Member::kDur) {
      JsonTime& time = meaning == Member::kTs ? event.ts : event.dur;
      time = parseJsonTime(member.text);
      if (time.isValid()) continue;
      args.push_back(toRawArg(member, strings));
      args.back().tag.key = strings.intern("original_" + member.key);
    }
    if (meaning == Member::kArg) args.push_back(keyed(member, ArgPlace::kOuter, strings));
    if (meaning != Member::kArgs) continue;
    if (member.kind != JsonValue::Kind::kObject) {
      args.push_back(keyed(member, ArgPlace::kArgs, strings));
      continue;
    }
    for (const JsonValue& arg : member.items) args.push_back(keyed(arg, ArgPlace::kArgs, strings));
  }
  event.args = args;
  event.shapeHash = TypeEncoder::hashShape(event.head, args);
  return event;
}

}  // namespace tracelane
