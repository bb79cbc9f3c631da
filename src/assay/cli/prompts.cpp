// `assay prompts`: what language models are told.
#include "assay/model/generator/prompts.h"

#include <CLI/CLI.hpp>

#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"

namespace assay {

void add_prompts_command(CLI::App& app, ExitStatus& status) {
  const auto name = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand(
      "prompts", "List the prompts, or print one to edit for --prompt NAME=FILE");
  add_footer(command, "Example:\n  assay prompts verify > mine.txt");
  command.add_option("NAME", *name)->type_name("");
  command.callback([name, &status] {
    Output output("-");
    if (name->empty()) {
      for (const auto& [known, text] : Prompts::built_in()) output.write(known + "\n");
    } else {
      output.write(Prompts::built_in(*name));
    }
    status = ExitStatus::done;
  });
}

}  // namespace assay
