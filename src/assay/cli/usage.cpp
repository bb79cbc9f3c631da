#include "assay/cli/usage.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "assay/recipe/words.h"

namespace assay {
namespace {

std::string without_value(const std::string& word) { return word.substr(0, word.find('=')); }

// A misspelt flag would else be reported as the required one that it was meant to be.
std::optional<std::string> unknown_word(const CLI::App& app) {
  const CLI::App& command = parsed_command(app);
  const std::vector<std::string> commands = command_names(command);
  for (const std::string& word : app.remaining(/*recurse=*/true)) {
    if (word.starts_with("--") && word.size() > 2) {
      const std::string flag = without_value(word);
      const std::optional<std::string> meant = likely_meant(flag, flag_names(command));
      return fmt::format("there is no flag {}{}", flag,
                         meant ? fmt::format(" (did you mean {}?)", *meant) : "");
    }
    if (!commands.empty())
      return fmt::format(R"(there is no command "{}" ({}))", word, advice_on(word, commands));
  }
  return std::nullopt;
}

}  // namespace

const CLI::App& command_in(const CLI::App& app, std::span<const std::string> words) {
  const CLI::App* reached = &app;
  for (const std::string& word : words) {
    const std::vector<const CLI::App*> commands = commands_under(*reached);
    const auto named = std::ranges::find(commands, word, &CLI::App::get_name);
    if (named == commands.end()) break;
    reached = *named;
  }
  return *reached;
}

const CLI::App& parsed_command(const CLI::App& app) {
  return app.get_subcommands().empty() ? app : parsed_command(*app.get_subcommands().front());
}

std::string full_name(const CLI::App& command) {
  const CLI::App* parent = command.get_parent();
  return parent ? full_name(*parent) + " " + command.get_name() : command.get_name();
}

std::vector<const CLI::App*> commands_under(const CLI::App& command) {
  return command.get_subcommands([](const CLI::App* /*each*/) { return true; });
}

std::vector<std::string> command_names(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::App* each : commands_under(command)) names.push_back(each->get_name());
  return names;
}

std::vector<std::string> flag_names(const CLI::App& command) {
  std::vector<std::string> names;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_group().empty()) continue;  // hidden
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

const CLI::Option* flag_in(const CLI::App& command, const std::string& word) {
  if (word.size() < 2 || word[0] != '-') return nullptr;
  return command.get_option_no_throw(word[1] == '-' ? without_value(word) : word.substr(0, 2));
}

std::string usage_fault(const CLI::App& app, const CLI::Error& error) {
  return fmt::format("{}; see `{} --help`", unknown_word(app).value_or(error.what()),
                     full_name(parsed_command(app)));
}

}  // namespace assay
