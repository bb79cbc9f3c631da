#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "assay/base/log.h"
#include "assay/cli/command.h"

namespace assay {
namespace {

ExitStatus run(int argc, char** argv) {
  CLI::App app("Checks the statements in a language model's text against evidence.", "assay");
  app.set_version_flag("--version", "assay " ASSAY_VERSION);
  app.require_subcommand(0, 1);
  ExitStatus status = ExitStatus::unusable;
  add_check_command(app, status);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    const auto commands = app.get_subcommands();
    log_error(fmt::format("{}; see `assay {}--help`", error.what(),
                          commands.empty() ? "" : commands.front()->get_name() + " "));
    return ExitStatus::unusable;
  }
  if (app.get_subcommands().empty()) std::fputs(app.help().c_str(), stderr);
  return status;
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) {
  try {
    return static_cast<int>(assay::run(argc, argv));
  } catch (const std::exception& error) {
    // LibTorch follows its message with a stack trace.
    const std::string_view message = error.what();
    assay::log_error(message.substr(0, message.find("\nException raised")));
    return static_cast<int>(assay::ExitStatus::unusable);
  }
}
