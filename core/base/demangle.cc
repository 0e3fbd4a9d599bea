#include "core/base/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string_view>

namespace tracelane {
namespace {

// The library's parser recurses about once a character.
constexpr size_t kLongestNameBytes = 4096;

std::string withAllReplaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string demangled(const std::string& name) {
  // Without the prefix it would be read as a type: "f" as "float".
  if (!name.starts_with("_Z") || name.size() > kLongestNameBytes) return name;
  // The library is older than bfloat16's code, so a type that no kernel has stands in for it.
  const std::string known = withAllReplaced(name, "DF16b", "De");
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(known.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? withAllReplaced(text.get(), "decimal128", "__bf16") : name;
}

}  // namespace tracelane
