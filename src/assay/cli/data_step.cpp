#include "assay/cli/data_step.h"

#include "assay/base/log.h"
#include "assay/cli/choice_flag.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/judge/traces.h"
#include "assay/model/tokenizer.h"
#include "assay/report/json_values.h"
#include "assay/tensor/kernels/compute.h"

namespace assay {
namespace {

constexpr const char* data_step_examples = R"(Example:
  assay generate prompts.jsonl --model M -n 10 -o samples.jsonl
  assay reward samples.jsonl --preset reasoning --index wiki.index -o scores.jsonl
  assay data pairs samples.jsonl --scores scores.jsonl -o pairs.jsonl

Each step writes JSON Lines, and says on standard error what it dropped and why.)";

void run_step(const CLI::App& command, DataStep& step, const std::function<Rows()>& make) {
  for (const std::string& output : {step.common.output, step.dropped}) {
    if (output.empty()) continue;
    require_writable(output);
    for (const CLI::Option* flag : command.get_options()) {
      if (flag->check_lname("output") || flag->check_lname("dropped")) continue;
      for (const std::string& input : flag->results()) refuse_to_overwrite(output, input);
    }
  }
  set_compute_threads(step.common.threads);
  Rows rows = make();
  lay_out(rows, step.layout, step.system);
  if (!step.dropped.empty()) write_whole(step.dropped, step.drops.lines());
  for (const auto& [reason, count] : step.drops.counts())
    log_note(fmt::format("dropped {}: {}", count, reason));
  if (rows.empty()) {
    throw Error(
        R"(no row is left, and the last was dropped because "{}"; loosen that, or give more input)",
        step.drops.last_reason());
  }
  write_rows(step.common.output, rows);
  log_note("wrote " + count_of(rows.size(), "row"));
}

}  // namespace

CLI::App& add_data_step(CLI::App& data, const StepHelp& help, const std::shared_ptr<DataStep>& step,
                        std::function<Rows()> make) {
  CLI::App& command = *data.add_subcommand(help.name, help.purpose);
  add_footer(command, std::string("Example:\n  ") + help.example);
  if (help.input) command.add_option("FILE", step->files, help.input)->required()->type_name("");
  const std::string usual = command.option_defaults()->get_group();
  command.option_defaults()->group("Every step");
  command.add_option("--dropped", step->dropped, "List what was dropped here, as JSON Lines")
      ->type_name("FILE");
  add_choice<Layout>(command, "--layout", step->layout,
                     {{"plain", Layout::plain}, {"trl", Layout::trl}, {"verl", Layout::verl}},
                     "trl makes every prompt a chat, and verl gives its rows for RL");
  add_system_flag(command, step->system);
  step->common.formats = {OutputFormat::jsonl};
  add_common_flags(command, step->common);
  command.get_option("--format")->description("There is only jsonl");
  command.option_defaults()->group(usual);
  command.callback([step, make = std::move(make), &command] { run_step(command, *step, make); });
  return command;
}

void write_rows(const std::string& path, const Rows& rows) {
  std::string lines;
  for (const Row& row : rows) lines += dump(row.fields) + "\n";
  write_whole(path, lines);
}

std::function<std::size_t(std::string_view)> length_counter(const std::string& model,
                                                            const HubOptions& hub) {
  if (model.empty()) return count_words;
  const auto tokenizer =
      std::make_shared<Tokenizer>(tokenizer_file_of(model, *open_model(model, hub)));
  return [tokenizer](std::string_view text) { return tokenizer->count(text); };
}

void add_data_command(CLI::App& app, ExitStatus& status) {
  CLI::App& data = *app.add_subcommand("data", "Make and filter training data");
  data.require_subcommand(1);
  add_footer(data, data_step_examples);
  add_source_steps(data);
  add_sample_steps(data);
  add_row_steps(data);
  data.callback([&status] { status = ExitStatus::done; });
}

}  // namespace assay
