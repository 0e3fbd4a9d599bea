#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/dialects/fields.h"
#include "core/dialects/pattern.h"
#include "core/dialects/traits.h"

namespace tracelane {

// A dialect says what one writer's names and arguments mean. All apply to every profile, since one
// file holds the words of many writers, and formats are converted into each other.

struct FieldKey {
  Field field;
  std::string_view key;
  // Of an event that has the argument.
  Traits traits = 0;
  ArgPlace place = ArgPlace::kArgs;
};

struct TraitRule {
  Traits traits;
  Pattern pattern;
  // Must match too.
  std::optional<Pattern> also;
};

struct NameRule {
  Meaning meaning;
  Pattern pattern;
  // Must match too.
  std::optional<Pattern> also;
};

struct Dialect {
  // Of two keys for one field, the earlier wins.
  std::vector<FieldKey> fields;
  std::vector<TraitRule> categories;
  std::vector<TraitRule> names;
  std::vector<NameRule> meanings;
};

// One for each file of `writers/`. dialect.cc lists them.
namespace dialect {
Dialect accelerators();
Dialect annotations();
Dialect chrome();
Dialect collectiveLibraries();
Dialect gpuRuntimes();
Dialect inferenceServers();
Dialect kineto();
Dialect parallelTraining();
Dialect tensorFlow();
Dialect xla();
}  // namespace dialect

// These draw on all dialects.
std::span<const FieldKey> keysOf(Field field);
std::span<const NameRule> rulesOf(Meaning meaning);
Traits traitsOfCategory(std::string_view category);
Traits traitsOfName(const Name& name);
// The texts in the patterns of the names that have any of these traits.
std::vector<std::string_view> spellingsOf(Traits traits);

}  // namespace tracelane
