// A bare HloProto. Its bytes are kept as an XSpace keeps them, and parsed when they are asked for.

#include <algorithm>
#include <string>

#include "core/base/names.h"
#include "core/base/note_types.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/base/wire.h"
#include "core/dialects/dialect.h"
#include "core/import/importers.h"
#include "proto/hlo.pb.h"

namespace tracelane {
namespace {

using proto::hlo::Module;

bool isName(const WireField& field, uint32_t number) {
  return field.is(number, WireType::kBytes) && !field.bytes.empty() &&
         std::all_of(field.bytes.begin(), field.bytes.end(),
                     [](char c) { return c > ' ' && c < 0x7f; });
}

// A module opens with its name, its entry's name, and a computation that has a name too.
bool isProgram(Content, std::string_view head) {
  WireReader file(head);
  if (!file.next() || !file->is(proto::hlo::Program::kModuleFieldNumber, WireType::kBytes))
    return false;
  WireReader module(file->bytes);
  if (!module.next() || !isName(*module, Module::kNameFieldNumber)) return false;
  if (!module.next() || !isName(*module, Module::kEntryComputationNameFieldNumber)) return false;
  if (!module.next() || !module->is(Module::kComputationsFieldNumber, WireType::kBytes))
    return false;
  WireReader computation(module->bytes);
  return computation.next() && isName(*computation, proto::hlo::Computation::kNameFieldNumber);
}

// The id that a run's ops carry is in the file's name, as in "jit_f(15)". It is not the module's
// own.
std::optional<uint64_t> idInFileName(std::string_view path) {
  std::string_view id = lastPart(lastPart(path, "/"), "(");
  return parseUnsigned(takePart(id, ")"));
}

class HloImporter final : public BufferedSink {
 public:
  explicit HloImporter(HostDraft& draft) : draft_(&draft) {}

 private:
  size_t consume(std::string_view /*bytes*/, bool /*atEnd*/) override { return 0; }

  void close(std::string_view bytes) override {
    std::string label;
    uint64_t ownId = 0;
    WireReader file(bytes);
    bool isWhole = true;
    while (file.next()) {
      isWhole &= file->isWhole();
      if (file->number != proto::hlo::Program::kModuleFieldNumber) continue;
      for (WireReader module(file->bytes); module.next();) {
        if (module->number == Module::kNameFieldNumber) label = excerpt(module->bytes, 1000);
        if (module->number == Module::kIdFieldNumber) ownId = module->value;
      }
    }
    if (file.status() == WireReader::Status::kMalformed) {
      draft_->notes.add(note::kDamagedData);
    } else if (!isWhole || file.status() == WireReader::Status::kCut) {
      draft_->notes.add(note::kCutOff, bytes.size());
    }
    const uint64_t id = idInFileName(draft_->host.file).value_or(ownId);
    define(label + '(' + std::to_string(id) + ')', id, bytes);
  }

  void define(const std::string& label, uint64_t id, std::string_view bytes) {
    StringPool& strings = draft_->strings();
    EventType definition;
    definition.name = strings.intern(label);
    definition.fields = {{{strings.intern("id"), ArgKind::kUint, ArgPlace::kOuter}, id},
                         {{strings.intern(keysOf(Field::kHloProto)[0].key), ArgKind::kBytes},
                          strings.intern(bytes)}};
    definition.sharedFieldCount = static_cast<uint32_t>(definition.fields.size());
    draft_->processes.push_back({.name = "/host:metadata",
                                 .key = "programs",
                                 .definitions = {draft_->types().add(std::move(definition))},
                                 .sharesDefinitions = true});
  }

  HostDraft* draft_;
};

}  // namespace

FormatReader hloReader() { return {isProgram, makeImporter<HloImporter>}; }

}  // namespace tracelane
