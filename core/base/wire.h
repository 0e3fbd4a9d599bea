#pragma once

// The protobuf wire format, for messages that are too large or too frequent for generated code.

#include <cstdint>
#include <string_view>

namespace tracelane {

enum class WireType : uint8_t { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

struct WireField {
  uint32_t number = 0;
  WireType type = WireType::kVarint;
  // The number itself, or the declared length of kBytes.
  uint64_t value = 0;
  // As much of a kBytes field as the input holds.
  std::string_view bytes;
  // The size of everything but the content of kBytes.
  size_t headerBytes = 0;

  [[nodiscard]] bool is(uint32_t fieldNumber, WireType fieldType) const {
    return number == fieldNumber && type == fieldType;
  }
  [[nodiscard]] bool isWhole() const { return type != WireType::kBytes || bytes.size() == value; }
};

// Steps through a message's fields: `for (WireReader fields(bytes); fields.next();)
// fields->number`.
class WireReader {
 public:
  enum class Status : uint8_t { kOk, kCut, kMalformed };

  explicit WireReader(std::string_view message) : rest_(message) {}

  // Also gives a kBytes field that is cut short, as the last one.
  bool next();
  const WireField& operator*() const { return field_; }
  const WireField* operator->() const { return &field_; }
  [[nodiscard]] Status status() const { return status_; }

 private:
  bool readVarint(uint64_t& value);
  bool readFixed(size_t sizeBytes);
  bool fail(Status status);

  std::string_view rest_;
  WireField field_;
  Status status_ = Status::kOk;
};

}  // namespace tracelane
