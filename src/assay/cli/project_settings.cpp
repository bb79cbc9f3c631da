#include "assay/cli/project_settings.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <set>

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/cli/flag_paths.h"
#include "assay/cli/usage.h"
#include "assay/io/encoding.h"
#include "assay/io/toml/toml_file.h"
#include "assay/recipe/words.h"

namespace assay {
namespace {

using ProjectFlags = std::map<const CLI::Option*, ProjectFlag>;

// The keys of a table: the command's flags, and those of the commands under it.
void add_keys(const CLI::App& command, std::vector<std::string>& keys) {
  for (const std::string& flag : flag_names(command)) {
    if (flag != "--help" && flag != "--version") keys.push_back(flag.substr(2));
  }
  for (const CLI::App* inner : commands_under(command)) add_keys(*inner, keys);
}

void require_key(const CLI::App& command, const std::string& key, const std::string& place) {
  // The file may have come with someone else's repository, and an address is sent the user's key.
  if (key == "base-url" || key == "web-url")
    throw Error("{}: an address cannot be set here; give --{} on the command line", place, key);
  std::vector<std::string> keys;
  add_keys(command, keys);
  if (std::ranges::count(keys, key) > 0) return;
  const std::optional<std::string> meant = likely_meant(key, keys);
  throw Error(R"({}: `{}` has no flag for the key "{}"; {})", place, full_name(command), key,
              meant ? fmt::format(R"(did you mean "{}"?)", *meant) : "see its --help");
}

ProjectFlag flag_of(const std::string& key, const toml::node& node, const std::string& place) {
  ProjectFlag flag{.name = "--" + key, .place = place};
  const auto add = [&](const toml::node& item) {
    const std::string word = word_of(item).value_or("");
    if (word.empty())
      throw Error(R"({}: "{}" has no usable value; give a text, a number, true, false or a list)",
                  place, key);
    flag.values.push_back(word);
  };
  if (const toml::array* list = node.as_array()) {
    std::ranges::for_each(*list, add);
  } else {
    add(node);
  }
  return flag;
}

bool is_within(const CLI::App& command, const CLI::App& level) {
  return &command == &level ||
         (command.get_parent() != nullptr && is_within(*command.get_parent(), level));
}

// An inner table is read last, so that its keys win.
void read_table(const toml::table& table, const std::string& file, const CLI::App& level,
                const CLI::App& command, ProjectFlags& flags) {
  ProjectFlags own;
  for (const auto& [name, node] : table) {
    const std::string key(name.str());
    if (node.is_table() || (key == "version" && !level.get_parent())) continue;
    const std::string place = place_of(file, name.source());
    require_key(level, key, place);
    ProjectFlag flag = flag_of(key, node, place);
    const CLI::Option* option = flag_in(command, flag.name);
    if (!option || !is_within(command, level)) continue;
    // The `model` of an outer table is not the adapter to merge.
    if (!option->get_positional() || &level == &command) own[option] = std::move(flag);
  }
  for (const auto& [option, flag] : own) {
    for (const CLI::Option* excluded : option->get_excludes()) flags.erase(excluded);
  }
  own.merge(flags);
  flags = std::move(own);
  for (const auto& [name, node] : table) {
    if (!node.is_table()) continue;
    const std::string key(name.str());
    const CLI::App& inner = command_in(level, {&key, 1});
    if (&inner == &level) {
      throw Error(R"({}: `{}` has no command "{}"; {})", place_of(file, name.source()),
                  full_name(level), key, advice_on(key, command_names(level)));
    }
    read_table(*node.as_table(), file, inner, command, flags);
  }
}

std::string from_folder(const std::filesystem::path& folder, const CLI::Option& option,
                        const std::string& value) {
  const auto given = path_in(option, value);
  if (!given || value == "-") return value;
  const std::filesystem::path path = (folder / given->text).lexically_normal();
  std::error_code ignored;
  if (given->kind == FlagPath::Kind::file_or_name && !std::filesystem::exists(path, ignored))
    return value;
  return value.substr(0, value.size() - given->text.size()) + path.string();
}

void keep_those_that_fit(const std::set<const CLI::Option*>& given, ProjectFlags& flags) {
  const auto is_given = [&](const CLI::Option* option) { return given.contains(option); };
  std::erase_if(flags, [&](const auto& each) {
    return is_given(each.first) || each.second.values.empty() ||
           std::ranges::any_of(each.first->get_excludes(), is_given);
  });
  const auto is_set = [&](const CLI::Option* option) {
    return is_given(option) || flags.contains(option);
  };
  std::erase_if(flags, [&](const auto& each) {
    return !std::ranges::all_of(each.first->get_needs(), is_set);
  });
}

}  // namespace

std::optional<std::filesystem::path> find_project_settings() {
  if (const auto named = env("ASSAY_CONFIG"))
    return *named == "none" ? std::nullopt : std::optional<std::filesystem::path>(*named);
  constexpr const char* name = "assay.toml";
  std::error_code ignored;
  const auto exists = [&](const auto& path) { return std::filesystem::exists(path, ignored); };
  if (exists(name)) return name;
  // Outside a repository the folders above, such as /tmp, may be anyone's.
  std::optional<std::filesystem::path> nearest;
  std::filesystem::path up;
  for (auto folder = std::filesystem::current_path(ignored); folder.has_relative_path();
       folder = folder.parent_path(), up /= "..") {
    if (!nearest && exists(folder / name)) nearest = up / name;
    if (exists(folder / ".git")) return nearest;
  }
  return std::nullopt;
}

std::vector<ProjectFlag> project_flags(const std::filesystem::path& file, const CLI::App& app,
                                       const std::vector<std::string>& words) {
  const CLI::App& command = command_in(app, words);
  ProjectFlags flags;
  read_table(read_toml(decode_text(read_file(file)).text, file, project_settings_version), file,
             app, command, flags);
  std::set<const CLI::Option*> given;
  std::for_each(words.begin(), std::ranges::find(words, "--"),
                [&](const std::string& word) { given.insert(flag_in(command, word)); });
  keep_those_that_fit(given, flags);

  std::vector<ProjectFlag> in_order;
  for (const CLI::Option* option : command.get_options()) {
    if (!flags.contains(option)) continue;
    in_order.push_back(flags.at(option));
    for (std::string& value : in_order.back().values)
      value = from_folder(file.parent_path(), *option, value);
  }
  return in_order;
}

std::vector<std::string> words_of_flags(const std::vector<ProjectFlag>& flags) {
  std::vector<std::string> words;
  for (const ProjectFlag& flag : flags) {
    for (const std::string& value : flag.values) words.push_back(flag.name + "=" + value);
  }
  return words;
}

}  // namespace assay
