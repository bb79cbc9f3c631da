#pragma once

#include <set>

#include "assay/recipe/recipe_file.h"

namespace assay {

// Puts a recipe's settings into words, and leaves every other ${name} where it is.
class Settings {
 public:
  explicit Settings(const RecipeFile& recipe) : settings_(&recipe.settings) {}

  // A word that is only a list's name becomes its words. Throws an Error for a list within a word,
  // and for a setting that needs itself.
  CommandWords expanded(const CommandWords& words);

  // A list is on unless it is empty. Throws an Error if `name` is no list, nor true or false.
  bool is_on(const std::string& name) const;

  // The required ones that have been met and have no value. Each went in as ‹name›.
  std::set<std::string> unset;

 private:
  CommandWords words_of(const std::string& name);

  const std::map<std::string, Setting>* settings_;
  std::set<std::string> under_way_;
};

inline bool has_unset(std::string_view word) { return word.find("‹") != std::string_view::npos; }

}  // namespace assay
