#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "assay/base/log.h"
#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/project_settings.h"
#include "assay/cli/usage.h"
#include "assay/recipe/words.h"

namespace assay {
namespace {

constexpr const char* first_examples = R"(Examples:
  assay check answer.md --against docs/
  assay check answers.jsonl --fail-under 0.9 -o report.html
  assay check --help

A project's usual flags can stand in its assay.toml.)";

// Puts the flags of assay.toml among `words`.
std::vector<ProjectFlag> add_project_flags(const CLI::App& app, std::vector<std::string>& words) {
  const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
  const CLI::App& command = command_in(app, words);
  const bool does_work = commands_under(command).empty() && command.get_name() != "completion";
  const std::optional<std::filesystem::path> file = find_project_settings();
  if (!file || !does_work || has("--help") || has("-h")) return {};
  std::vector<ProjectFlag> flags = project_flags(*file, app, words);
  const std::vector<std::string> added = words_of_flags(flags);
  if (!added.empty()) log_note(fmt::format("{} gives {}", file->string(), command_line(added)));
  words.insert(std::ranges::find(words, "--"), added.begin(), added.end());
  return flags;
}

std::string place_of_fault(const std::vector<ProjectFlag>& flags, std::string_view fault) {
  for (const ProjectFlag& flag : flags) {
    if (fault.starts_with(flag.name + ":") || fault.find(flag.name + " =") != std::string::npos)
      return flag.place + ": ";
  }
  return "";
}

ExitStatus run(std::vector<std::string> words) {
  CLI::App app("Checks the statements in a language model's text against evidence.", "assay");
  app.set_version_flag("--version", "assay " ASSAY_VERSION);
  app.require_subcommand(0, 1);
  ExitStatus status = ExitStatus::unusable;
  add_commands(app, status);
  add_footer(app, first_examples);
  const std::vector<ProjectFlag> from_project = add_project_flags(app, words);
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    log_error(place_of_fault(from_project, error.what()) + usage_fault(app, error));
    return ExitStatus::unusable;
  }
  if (app.get_subcommands().empty()) std::fputs(app.help().c_str(), stderr);
  return status;
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) {
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file size then fails a write, as a full disk does
  try {
    return static_cast<int>(assay::run({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    // LibTorch follows its message with a stack trace.
    const std::string_view message = error.what();
    assay::log_error(message.substr(0, message.find("\nException raised")));
    return static_cast<int>(assay::ExitStatus::unusable);
  }
}
