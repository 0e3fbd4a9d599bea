#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <utility>

namespace tracelane {

// A failure that the user can act on. The code is stable; docs/formats.md lists them all.
struct Error : std::exception {
  Error(std::string errorCode, std::string text, std::optional<uint64_t> byteOffset = {})
      : code(std::move(errorCode)), message(std::move(text)), offset(byteOffset) {}

  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  std::string code;
  std::string message;
  std::optional<uint64_t> offset;
  std::string file;
};

inline Error invalidArgument(std::string message) {
  return {"invalid-argument", std::move(message)};
}

}  // namespace tracelane
