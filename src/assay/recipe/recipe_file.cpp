#include "assay/recipe/recipe_file.h"

#include <algorithm>
#include <filesystem>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/io/ascii.h"
#include "assay/io/encoding.h"
#include "assay/io/toml/toml_file.h"
#include "assay/text/pattern.h"

namespace assay {
namespace {

using Kind = Setting::Kind;

// A table whose keys are known.
class Section {
 public:
  Section(std::string path, const toml::table& table, const CommandWords& keys)
      : path_(std::move(path)), table_(&table) {
    for (const auto& [key, node] : table) {
      const std::string name(key.str());
      if (std::ranges::count(keys, name) == 0)
        throw Error(R"({}: the key "{}" is unknown here; {})", place_of(path_, key.source()), name,
                    advice_on(name, keys));
    }
  }

  bool has(const char* key) const { return table_->contains(key); }

  std::string place(const char* key = "") const {
    return place_of(path_, has(key) ? table_->at(key).source() : table_->source());
  }

  Placed<std::string> text(const char* key) const {
    if (has(key) && !table_->at(key).is_string()) refuse(key, "a text in quotes");
    return {(*table_)[key].value_or(""), place(key)};
  }

  // A text is split as a command is.
  Placed<CommandWords> words(const char* key) const {
    Placed<CommandWords> words{.place = place(key)};
    const toml::array* list = (*table_)[key].as_array();
    if (!list) {
      const std::string whole = text(key).value;
      try {
        return {split_words(whole), words.place};
      } catch (const Error& error) {
        throw Error("{}: {}", words.place, error.what());
      }
    }
    for (const toml::node& item : *list) {
      const std::optional<std::string> word = word_of(item);
      if (!word) refuse(key, "a list of texts");
      words.value.push_back(*word);
    }
    return words;
  }

  const toml::table& table(const char* key) const {
    static const toml::table none;
    if (has(key) && !table_->at(key).is_table()) refuse(key, "a table");
    return has(key) ? *table_->at(key).as_table() : none;
  }

  std::vector<Section> sections(const char* key, const CommandWords& keys) const {
    std::vector<Section> all;
    if (!has(key)) return all;
    if (!table_->at(key).is_array_of_tables())
      refuse(key, fmt::format("tables, each under [[{}]]", key));
    for (const toml::node& node : *table_->at(key).as_array())
      all.emplace_back(path_, *node.as_table(), keys);
    return all;
  }

  // Of a table whose keys are the user's own.
  Section open(const char* key) const { return {path_, table(key), keys_of(key)}; }

  CommandWords keys_of(const char* key) const {
    CommandWords keys;
    for (const auto& [name, node] : table(key)) keys.emplace_back(name.str());
    return keys;
  }

  const toml::node& node(const std::string& key) const { return table_->at(key); }

  std::string word(const char* key) const {
    const std::optional<std::string> word = word_of(node(key));
    if (!word) refuse(key, "a text, a number, true or false");
    return *word;
  }

  const std::string& path() const { return path_; }

 private:
  [[noreturn]] void refuse(const char* key, const std::string& form) const {
    throw Error(R"({}: "{}" is of another kind; give it as {})", place(key), key, form);
  }

  std::string path_;
  const toml::table* table_;
};

void require_name(const std::string& name, const std::string& place) {
  static const Pattern form(R"(^(?-i)[a-z0-9][a-z0-9_-]{0,63}\z)");
  if (!form.opens(name))
    throw Error(R"({}: "{}" cannot be a name; use small letters, digits, - and _)", place, name);
  if (name == "out" || name == "here" || name == "each" || name == "replaced")
    throw Error(R"({}: the name "{}" is taken; choose another)", place, name);
}

Setting setting_of(const Section& all, const std::string& name) {
  const char* key = name.c_str();
  Setting setting{.place = all.place(key)};
  require_name(name, setting.place);
  const toml::node& node = all.node(name);
  if (node.is_table()) {
    setting.kind = Kind::required;
    setting.about = Section(all.path(), all.table(key), {"about"}).text("about").value;
  } else if (node.is_array()) {
    setting.kind = Kind::list;
    setting.words = all.words(key).value;
  } else {
    if (node.is_boolean()) setting.kind = Kind::flag;
    if (node.is_number()) setting.kind = Kind::number;
    setting.words = {all.word(key)};
  }
  return setting;
}

void change(RecipeFile& recipe, const std::string& rule) {
  const std::size_t equals = rule.find('=');
  if (equals == std::string::npos) throw Error("--set {}: give it as KEY=VALUE", rule);
  const std::string name = rule.substr(0, equals);
  const std::string value = rule.substr(equals + 1);
  if (!recipe.settings.contains(name)) {
    CommandWords names;
    for (const auto& [known, setting] : recipe.settings) names.push_back(known);
    throw Error(R"(--set {}: {} has no setting "{}"; {})", rule, recipe.path, name,
                advice_on(name, names));
  }
  Setting& setting = recipe.settings.at(name);
  if (setting.kind == Kind::number && !ascii::parse<double>(value))
    throw Error("--set {}: {} has a number there; give one", rule, setting.place);
  if (setting.kind == Kind::flag && value != "true" && value != "false")
    throw Error("--set {}: {} has a switch there; give true or false", rule, setting.place);
  if (setting.kind == Kind::required) setting.kind = Kind::text;
  try {
    setting.words =
        setting.kind == Kind::list ? split_words(escaped(value)) : CommandWords{escaped(value)};
  } catch (const Error& error) {
    throw Error("--set {}: {}", rule, error.what());
  }
}

StageEntry stage_of(const Section& section) {
  StageEntry stage{.name = section.text("name"),
                   .about = section.text("about").value,
                   .command = section.words(section.has("launch") ? "launch" : "assay"),
                   .is_launch = section.has("launch"),
                   .environment = {.place = section.place("env")},
                   .needs = section.words("needs"),
                   .each = section.words("each"),
                   .when = section.text("when")};
  if (!section.has("name"))
    throw Error(R"({}: this stage has no "name"; add one)", section.place());
  require_name(stage.name.value, stage.name.place);
  if (section.has("launch") == section.has("assay") || stage.command.value.empty())
    throw Error(R"({}: a stage has one command; give either "assay" or "launch")", section.place());
  const Section variables = section.open("env");
  for (const std::string& name : section.keys_of("env"))
    stage.environment.value.push_back(name + "=" + variables.word(name.c_str()));
  if (section.has("gives")) stage.gives = section.text("gives").value;
  return stage;
}

CompareEntry comparison_of(const Section& section) {
  const Placed<CommandWords> stages = section.words("stages");
  if (stages.value.empty())
    throw Error(R"({}: there is nothing to compare; give "stages")", stages.place);
  return {section.text("title").value, section.text("about").value, stages,
          section.words("metrics").value, section.words("means").value};
}

}  // namespace

RecipeFile RecipeFile::read(const std::string& path, std::span<const std::string> changes) {
  const toml::table table = read_toml(decode_text(read_file(path)).text, path, recipe_version);
  const Section top(path, table, {"version", "title", "about", "settings", "stage", "compare"});
  RecipeFile recipe{path, top.text("title").value, top.text("about").value};
  if (recipe.title.empty()) recipe.title = std::filesystem::path(path).stem();
  const Section settings = top.open("settings");
  for (const std::string& name : top.keys_of("settings"))
    recipe.settings[name] = setting_of(settings, name);
  for (const Section& section : top.sections(
           "stage", {"name", "about", "assay", "launch", "env", "needs", "each", "when", "gives"}))
    recipe.stages.push_back(stage_of(section));
  if (recipe.stages.empty()) throw Error("{} has no stage; add a [[stage]]", path);
  for (const Section& section :
       top.sections("compare", {"title", "about", "stages", "metrics", "means"}))
    recipe.comparisons.push_back(comparison_of(section));
  for (const std::string& rule : changes) change(recipe, rule);
  return recipe;
}

}  // namespace assay
