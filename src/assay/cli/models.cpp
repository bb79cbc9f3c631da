// `assay models`: the checkers that assay knows.
#include <CLI/CLI.hpp>

#include "assay/base/log.h"
#include "assay/cli/checker_flags.h"
#include "assay/cli/command.h"
#include "assay/cli/output.h"
#include "assay/report/json_values.h"

namespace assay {
namespace {

struct ModelsOptions {
  std::vector<std::string> checkers;
  CommonOptions common;
};

std::string line_of(const CheckerEntry& entry) {
  const std::optional<std::uintmax_t> bytes = cached_bytes(entry);
  return dump({{"name", entry.name},
               {"licence", entry.licence.empty() ? Json() : Json(entry.licence)},
               {"parameters", entry.parameters > 0 ? Json(std::llround(entry.parameters)) : Json()},
               {"languages", entry.languages.empty() ? Json() : Json(entry.languages)},
               {"default", entry.name == default_verifier},
               {"calibrated", entry.calibration.has_value()},
               {"cached", bytes.has_value()},
               {"cached_bytes", bytes ? Json(*bytes) : Json()}}) +
         "\n";
}

std::string table_of(const std::vector<CheckerEntry>& entries) {
  std::size_t width = 0;
  for (const CheckerEntry& entry : entries) width = std::max(width, entry.name.size());
  constexpr const char* row = "{} {:{}}  {:10}  {:>5}  {:>7}  {}\n";
  std::string table =
      fmt::format(row, ' ', "Checker", width, "Licence", "Size", "Cached", "Languages");
  for (const CheckerEntry& entry : entries) {
    const std::optional<std::uintmax_t> bytes = cached_bytes(entry);
    table += fmt::format(
        row, entry.name == default_verifier ? '*' : ' ', printable(entry.name), width,
        entry.licence.empty() ? "?" : printable(entry.licence),
        entry.parameters > 0 ? fmt::format("{:.0f}M", entry.parameters / 1e6) : "?",
        bytes ? fmt::format("{} MB", (*bytes + 500'000) / 1'000'000) : "no",
        entry.languages.empty() ? "?" : fmt::format("{}", fmt::join(entry.languages, " ")));
  }
  return table +
         "\n* is the default. Choose another with --mode or --verifier, and it downloads on first "
         "use.\n";
}

}  // namespace

void add_models_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<ModelsOptions>();
  CLI::App& command =
      *app.add_subcommand("models", "List the checker models, and which are cached");
  add_footer(command, "Example:\n  assay models --checkers mine.json");
  add_checkers_flag(command, options->checkers);
  add_common_flags(command, options->common);
  command.callback([options, &status] {
    const Catalogue catalogue(options->checkers);
    for (const std::string& file : options->checkers)
      refuse_to_overwrite(options->common.output, file);
    Output output(options->common.output);
    if (options->common.format() == OutputFormat::jsonl) {
      for (const CheckerEntry& entry : catalogue.entries()) output.write(line_of(entry));
    } else {
      output.write(table_of(catalogue.entries()));
    }
    status = ExitStatus::done;
  });
}

}  // namespace assay
