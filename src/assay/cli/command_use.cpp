#include "assay/cli/command_use.h"

#include <CLI/CLI.hpp>

#include "assay/base/error.h"
#include "assay/cli/command.h"
#include "assay/cli/flag_paths.h"
#include "assay/cli/usage.h"
#include "assay/data/condition.h"
#include "assay/eval/stored_lines.h"
#include "assay/model/generator/prompts.h"
#include "assay/reward/preset_file.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

struct Parsed : std::exception {};

void parse_only(CLI::App& app, const CommandWords& words) {
  // This comes before any command's own callback.
  app.parse_complete_callback([] { throw Parsed(); });
  try {
    app.parse(CommandWords(words.rbegin(), words.rend()));
  } catch (const Parsed&) {
    return;
  } catch (const CLI::ParseError& error) {
    throw Error("{}", usage_fault(app, error));
  }
}

void add_paths(const CLI::Option& option, CommandUse& use) {
  static const scan::WordSet outputs("--output --out --dropped --base");
  if (outputs.has(option.get_name())) return;
  for (const std::string& value : option.results()) {
    const auto path = path_in(option, value);
    if (!path) continue;
    const bool is_file = path->kind == FlagPath::Kind::file || names_file(path->text);
    (is_file ? use.files : use.models).push_back(path->text);
  }
}

CommandWords values_of(const CLI::App& command, const char* flag) {
  const CLI::Option* option = command.get_option_no_throw(flag);
  return option ? option->results() : CommandWords();
}

}  // namespace

CommandUse inspect_command(const CommandWords& words,
                           const std::function<bool(const std::string&)>& is_to_come) {
  if (words[0] == "run" || words[0] == "serve" || words[0] == "assay")
    throw Error(R"(a stage cannot start with "{}"; give a command such as "check" or "train")",
                words[0]);
  CLI::App app("", "assay");
  app.require_subcommand(1);
  ExitStatus unused = ExitStatus::done;
  add_commands(app, unused);
  parse_only(app, words);

  const CLI::App& command = parsed_command(app);
  CommandUse use;
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() == 0) use.spare_flags.insert(option->get_name());
    add_paths(*option, use);
  }
  if (command.get_option_no_throw("--preset") != nullptr) {
    const CommandWords given = values_of(command, "--preset");
    const std::string preset = given.empty() ? default_preset : given[0];
    if (!is_to_come(preset)) read_preset(preset, values_of(command, "--set"));
  }
  for (const std::string& test : values_of(command, "--where")) static_cast<void>(Condition(test));
  for (const char* flag : {"--prompt", "--with-prompt"}) {
    for (const std::string& rule : values_of(command, flag)) {
      const std::size_t equals = rule.find('=');
      Prompts::built_in(rule.substr(0, equals));
      if (equals != std::string::npos && !is_to_come(rule.substr(equals + 1)))
        static_cast<void>(Prompts({&rule, 1}));
    }
  }
  return use;
}

}  // namespace assay
