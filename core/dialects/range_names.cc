#include "core/dialects/range_names.h"

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

// "aten::mm, seq = 4, op_id = 7, sizes = [[8, 8], [8, 8]], input_op_ids = [...]". False without a
// suffix.
bool readTorchSuffix(RangeName& range) {
  const size_t firstEquals = range.name.find(" = ");
  if (firstEquals == std::string_view::npos) return false;
  const size_t start = range.name.rfind(", ", firstEquals);
  if (start == std::string_view::npos) return false;
  std::string_view rest = range.name.substr(start + 2);
  if (!startsWithAny(rest, {"op_id = ", "seq = ", "stashed seq = ", "sizes = "})) return false;
  range.name = range.name.substr(0, start);
  while (!rest.empty()) {
    const std::string_view key = takePart(rest, " = ");
    // A value may hold commas, and ends at the last one before the next key.
    const size_t nextEquals = rest.find(" = ");
    const size_t end =
        nextEquals == std::string_view::npos ? nextEquals : rest.rfind(", ", nextEquals);
    const std::string_view value = rest.substr(0, end);
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 2);
    if (key.ends_with("seq")) range.sequence = parseInteger(value);
    if (key == "sizes") range.shapes = value;
  }
  return true;
}

// "XlaModule:#hlo_module=jit_f,program_id=7#" and "Thunk:#name=jit(f)/dot,hlo_op=fusion.3#".
bool readXlaRange(RangeName& range) {
  if (!range.name.ends_with('#') || !startsWithAny(range.name, {"XlaModule:#", "Thunk:#"}))
    return false;
  const std::string_view fields = range.name.substr(0, range.name.size() - 1);
  range.isOp = fields.starts_with("Thunk");
  const std::string_view key = range.isOp ? "hlo_op=" : "hlo_module=";
  const size_t at = fields.rfind(key);
  if (at == std::string_view::npos) return true;
  std::string_view name = fields.substr(at + key.size());
  range.name = takePart(name, ",");
  constexpr std::string_view kScopeStart = "Thunk:#name=";
  if (fields.starts_with(kScopeStart) && at > kScopeStart.size())
    range.scope = fields.substr(kScopeStart.size(), at - kScopeStart.size() - 1);
  return true;
}

// Only a numbered range is sure to be one: a bare "step" may be the optimizer's.
std::optional<int64_t> stepOf(std::string_view name, std::optional<int64_t> payload) {
  constexpr size_t kLongestName = 40;
  if (name.size() > kLongestName) return {};
  size_t digitsAt = name.size();
  while (digitsAt > 0 && isDigit(name[digitsAt - 1])) --digitsAt;
  const std::optional<int64_t> number =
      digitsAt < name.size() ? parseInteger(name.substr(digitsAt)) : payload;
  if (!number) return {};
  const std::string spaced = spacedWords(name.substr(0, digitsAt));
  std::string_view words = trimmed(spaced);
  if (startsWithAny(words, {"train ", "training ", "global ", "eval ", "val ", "validation ",
                            "inference ", "denoise ", "denoising "}))
    takePart(words, " ");
  return isAnyOf(words, {"step", "iteration", "iter", "batch"}) ? number : std::nullopt;
}

}  // namespace

RangeName readRangeName(std::string_view text, std::optional<int64_t> payload) {
  RangeName range{text};
  if (readXlaRange(range)) return range;
  const bool isTorch = readTorchSuffix(range);
  const std::string_view name = range.name;
  if (name.starts_with("aten::")) {
    range.isOp = true;
    return range;
  }
  range.isBackward = name.starts_with("autograd::") ||
                     (isTorch && endsWithAny(name, {"Backward", "Backward0", "Backward1",
                                                    "Backward2", "Backward3"}));
  const bool isLibraryOp = isTorch && !name.empty() && !isUpper(name[0]) && contains(name, "::");
  range.isOp =
      range.isBackward || isLibraryOp || name.starts_with("c10d::") || name == "record_param_comms";
  if (!range.isOp) range.step = stepOf(name, payload);
  return range;
}

}  // namespace tracelane
