#include "core/base/demangle.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace tracelane {
namespace {

// The library's parser recurses about once a character.
constexpr size_t kLongestNameBytes = 4096;

}  // namespace

std::string demangled(const std::string& name) {
  // Without the prefix it would be read as a type: "f" as "float".
  if (!name.starts_with("_Z") || name.size() > kLongestNameBytes) return name;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : name;
}

}  // namespace tracelane
