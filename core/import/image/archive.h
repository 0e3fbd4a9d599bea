#pragma once

// Values as bytes, for an engine of the same build. Each `transfer` writes a value or reads it,
// whichever the archive does, so that one list of fields serves both ways.

#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "core/base/error.h"
#include "core/base/notes.h"
#include "core/import/imported_host.h"
#include "core/store/id_translation.h"

namespace tracelane {

class Archive {
 public:
  explicit Archive(std::string& out) : out_(&out) {}
  Archive(std::string_view in, const IdTranslation& ids) : in_(in), ids_(&ids) {}

  // Null while writing.
  [[nodiscard]] const IdTranslation* ids() const { return ids_; }
  [[nodiscard]] bool isAtEnd() const { return in_.empty(); }

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(*this, values), ...);
  }
  void bytes(void* data, size_t sizeBytes);
  // When read, it points into the archive.
  void view(std::string_view& text);

  // Where it is set, it transfers each page in place of the page's bytes.
  std::function<void(Archive&, Page&)> referToPage;

 private:
  std::string_view take(size_t sizeBytes);

  std::string* out_ = nullptr;
  std::string_view in_;
  const IdTranslation* ids_ = nullptr;
};

template <class Value>
requires std::is_trivially_copyable_v<Value>
void transfer(Archive& archive, Value& value) { archive.bytes(&value, sizeof value); }

template <class Value>
requires requires(Value& value, Archive& archive) { value.transferParts(archive); }
void transfer(Archive& archive, Value& value) { value.transferParts(archive); }

template <class Item>
void transfer(Archive& archive, PlainVector<Item>& items) {
  size_t count = items.size();
  archive(count);
  if (archive.ids() != nullptr) {
    items.room(count);
    items.advance(count);
  }
  if (count > 0) archive.bytes(items.data(), count * sizeof(Item));
}

void transfer(Archive& archive, Page& page);
void transfer(Archive& archive, Segment& segment);
void transfer(Archive& archive, std::string& text);
void transfer(Archive& archive, RawArg& arg);
void transfer(Archive& archive, Recording& recording);
void transfer(Archive& archive, Host& host);
void transfer(Archive& archive, Process& process);
void transfer(Archive& archive, DividedHost& member);
// Without its tracks.
void transfer(Archive& archive, ImportedHost& imported);
// Those that are read join those that are there.
void transfer(Archive& archive, Notes& notes);

template <class Item>
void transfer(Archive& archive, std::vector<Item>& items) {
  size_t count = items.size();
  archive(count);
  items.resize(count);
  for (Item& item : items) archive(item);
}

template <class Item>
void transfer(Archive& archive, std::optional<std::vector<Item>>& items) {
  bool isPresent = items.has_value();
  archive(isPresent);
  if (isPresent) archive(items ? *items : items.emplace());
}

// It lasts until any page is made or read.
inline std::string_view textOf(const Page& page) {
  return {reinterpret_cast<const char*>(page.bytes()), page.sizeBytes()};
}

Error damagedImage();

}  // namespace tracelane
