#include "core/import/load/profile_paths.h"

#include "core/base/calendar.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/import/formats.h"

namespace tracelane {
namespace {

std::string_view withoutSuffix(std::string_view text, std::string_view suffix) {
  return text.substr(0, text.size() - (text.ends_with(suffix) ? suffix.size() : 0));
}

std::string_view withoutCompression(std::string_view path) {
  return withoutSuffix(withoutSuffix(path, ".gz"), ".zst");
}

}  // namespace

std::string_view folderOf(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }
std::string_view fileNameOf(std::string_view path) { return path.substr(folderOf(path).size()); }

std::string_view hostStemOf(std::string_view path) {
  std::string_view name = fileNameOf(path);
  if (name == "xplane.pb" || name == "trace.json.gz") return "";
  name = withoutCompression(name);
  size_t longest = 0;
  for (const Format& format : allFormats()) {
    for (const std::string_view suffix : format.suffixes) {
      // One without a dot is part of the name too.
      if (name.ends_with(suffix) && suffix.starts_with('.'))
        longest = std::max(longest, suffix.size());
    }
  }
  name.remove_suffix(longest);
  for (const char* suffix : {".xplane", ".trace", ".pt"}) name = withoutSuffix(name, suffix);
  return name;
}

bool isNamedLikeProfile(std::string_view path) {
  // macOS puts a "._" twin of every file into its archives.
  if (fileNameOf(path).starts_with("._")) return false;
  const std::string_view name = withoutCompression(path);
  return name.ends_with("xplane.pb") || name.ends_with("xplane.riegeli") ||
         name.ends_with("trace.json") || name.ends_with(".trace");
}

std::string runNameOf(std::string_view path) {
  constexpr std::string_view kPluginFolder = "plugins/profile/";
  while (path.starts_with("./")) path.remove_prefix(2);
  std::string name(folderOf(path));
  if (const size_t at = name.rfind(kPluginFolder); at != std::string::npos) {
    name.erase(at, kPluginFolder.size());
  }
  return std::string(withoutSuffix(name, "/"));
}

std::optional<int64_t> timestampOfRun(std::string_view runName) {
  std::string digits;
  for (const char c : fileNameOf(runName)) {
    if (isDigit(c)) digits += c;
  }
  if (digits.size() < 14 || !digits.starts_with("20")) return {};
  const auto part = [&](size_t at, size_t size) {
    return static_cast<int>(parseInteger(digits.substr(at, size)).value_or(0));
  };
  return unixMillis(part(0, 4), part(4, 2), part(6, 2), part(8, 2), part(10, 2), part(12, 2));
}

}  // namespace tracelane
