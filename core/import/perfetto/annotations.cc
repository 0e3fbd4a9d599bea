#include "core/import/perfetto/annotations.h"

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "core/base/limits.h"
#include "core/import/importers.h"

namespace tracelane {
namespace {

enum AnnotationField : uint8_t {
  kNameId = 1,
  kBool,
  kUnsigned,
  kSigned,
  kDouble,
  kText,
  kPointer,
  kJson = 9,
  kName,
  kEntry,
  kItem,
  kTextId = 17,
};

constexpr size_t kMostDepth = 32;

struct Annotation {
  RawArg arg{{kEmptyString, ArgKind::kJson}, kNoString};
  // kEntry or kItem, for one that holds others.
  uint32_t children = 0;
};

class AnnotationReader {
 public:
  AnnotationReader(const Sequence& sequence, HostDraft& draft, uint64_t offset)
      : sequence_(&sequence), draft_(&draft), offset_(offset) {}

  RawArg read(std::string_view message) {
    Annotation annotation = readFlat(message);
    if (annotation.children == 0) return annotation.arg;
    JsonWriter out;
    writeChildren(out, message, annotation.children, 1);
    return {{annotation.arg.tag.key, ArgKind::kJson}, intern(out.take())};
  }

 private:
  StringId intern(std::string_view text) { return internText(*draft_, text, offset_); }

  Annotation readFlat(std::string_view message) {
    Annotation annotation;
    const auto set = [&](ArgKind kind, uint64_t bits) {
      annotation.arg.tag.kind = kind;
      annotation.arg.bits = bits;
    };
    for (WireReader fields(message); fields.next();) {
      const uint32_t number = fields->number;
      if (number == kNameId)
        annotation.arg.tag.key = sequence_->text(Interned::kArgName, fields->value);
      if (number == kName) annotation.arg.tag.key = intern(fields->bytes);
      if (number == kBool) set(ArgKind::kJson, intern(fields->value != 0 ? "true" : "false"));
      if (number == kUnsigned || number == kPointer)
        set(fields->value > INT64_MAX ? ArgKind::kUint : ArgKind::kInt, fields->value);
      if (number == kSigned) set(ArgKind::kInt, fields->value);
      if (number == kDouble) set(ArgKind::kDouble, fields->value);
      if (number == kText) set(ArgKind::kText, intern(fields->bytes));
      if (number == kTextId)
        set(ArgKind::kText, sequence_->text(Interned::kArgText, fields->value));
      if (number == kJson) {
        const bool isJson =
            !fields->bytes.empty() && strictJsonLength(fields->bytes) == fields->bytes.size();
        set(isJson ? ArgKind::kJson : ArgKind::kText, intern(fields->bytes));
      }
      if (number == kEntry || number == kItem) annotation.children = number;
    }
    if (annotation.arg.tag.kind == ArgKind::kJson && annotation.arg.bits == kNoString)
      annotation.arg.bits = intern("null");
    return annotation;
  }

  // NOLINTNEXTLINE(misc-no-recursion): it stops at kMostDepth.
  void writeChildren(JsonWriter& out, std::string_view message, uint32_t number, size_t depth) {
    if (depth > kMostDepth)
      throw limitExceeded("an argument's nesting", kMostDepth, "levels", offset_);
    number == kEntry ? out.beginObject() : out.beginArray();
    for (WireReader fields(message); fields.next();) {
      if (fields->number != number) continue;
      const Annotation child = readFlat(fields->bytes);
      if (number == kEntry) out.key(draft_->strings()[child.arg.tag.key]);
      if (child.children == 0) {
        ArgValue(child.arg, draft_->strings()).writeJson(out, ArgValue::Numbers::kExact);
      } else {
        writeChildren(out, fields->bytes, child.children, depth + 1);
      }
      // Interned texts may be named many times.
      checkStringLength(out.sizeBytes(), offset_);
    }
    number == kEntry ? out.endObject() : out.endArray();
  }

  const Sequence* sequence_;
  HostDraft* draft_;
  uint64_t offset_;
};

}  // namespace

RawArg readAnnotation(std::string_view message, const Sequence& sequence, HostDraft& draft,
                      uint64_t offset) {
  return AnnotationReader(sequence, draft, offset).read(message);
}

}  // namespace tracelane
