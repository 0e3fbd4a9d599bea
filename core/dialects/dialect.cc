#include "core/dialects/dialect.h"

#include <array>

namespace tracelane {
namespace {

constexpr std::array kDialects = {dialect::accelerators, dialect::annotations,
                                  dialect::chrome,       dialect::collectiveLibraries,
                                  dialect::gpuRuntimes,  dialect::inferenceServers,
                                  dialect::kineto,       dialect::parallelTraining,
                                  dialect::tensorFlow,   dialect::xla};

struct Vocabulary {
  Vocabulary() {
    for (const auto describe : kDialects) {
      Dialect one = describe();
      for (const FieldKey& key : one.fields) keys[static_cast<size_t>(key.field)].push_back(key);
      for (TraitRule& rule : one.categories) categories.push_back(std::move(rule));
      for (TraitRule& rule : one.names) names.push_back(std::move(rule));
      for (NameRule& rule : one.meanings) {
        rules[static_cast<size_t>(rule.meaning)].push_back(std::move(rule));
      }
    }
  }

  std::array<std::vector<FieldKey>, static_cast<size_t>(Field::kCount)> keys;
  std::array<std::vector<NameRule>, static_cast<size_t>(Meaning::kCount)> rules;
  std::vector<TraitRule> categories;
  std::vector<TraitRule> names;
};

const Vocabulary& vocabulary() {
  static const Vocabulary kVocabulary;
  return kVocabulary;
}

Traits traitsBy(const std::vector<TraitRule>& rules, const Name& name) {
  Traits traits = 0;
  for (const TraitRule& rule : rules) {
    if (rule.pattern.matches(name) && (!rule.also || rule.also->matches(name)))
      traits |= rule.traits;
  }
  return traits;
}

}  // namespace

std::span<const FieldKey> keysOf(Field field) {
  return vocabulary().keys[static_cast<size_t>(field)];
}

std::span<const NameRule> rulesOf(Meaning meaning) {
  return vocabulary().rules[static_cast<size_t>(meaning)];
}

Traits traitsOfCategory(std::string_view category) {
  return category.empty() ? 0 : traitsBy(vocabulary().categories, Name(category));
}

std::vector<std::string_view> spellingsOf(Traits traits) {
  std::vector<std::string_view> texts;
  for (const TraitRule& rule : vocabulary().names) {
    if ((rule.traits & traits) != 0)
      texts.insert(texts.end(), rule.pattern.texts.begin(), rule.pattern.texts.end());
  }
  return texts;
}

Traits traitsOfName(const Name& name) { return traitsBy(vocabulary().names, name); }

}  // namespace tracelane
