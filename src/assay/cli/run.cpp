// `assay run`.
#include <CLI/CLI.hpp>

#include "assay/base/log.h"
#include "assay/cli/command.h"
#include "assay/cli/command_use.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/recipe/recipe_report.h"
#include "assay/recipe/runner.h"
#include "assay/report/json_values.h"

namespace assay {
namespace {

constexpr const char* run_examples = R"(Examples:
  assay run recipes/knowrl/small.toml --out runs/knowrl --set data=FOLDER
  assay run recipes/reasoning/paper.toml --dry-run

The same command resumes, and reuses each stage whose inputs are unchanged.
Exit status: 0 done, 1 below a stage's gate, 2 a stage failed, 3 some records failed.)";

struct RunOptions {
  std::string recipe;
  std::vector<std::string> changes;
  PlanOptions plan;
  CommonOptions common;
};

std::string description_of(const Plan& plan, bool as_jsonl) {
  std::string text;
  for (const Stage& stage : plan.stages) {
    const Json line = {{"stage", stage.name},
                       {stage.is_launch ? "launch" : "assay", stage.words},
                       {"env", stage.environment},
                       {"gives", stage.product.string()}};
    const std::string variables =
        stage.environment.empty() ? "" : "env " + command_line(stage.environment) + " ";
    text += as_jsonl
                ? dump(line) + "\n"
                : fmt::format("# {}{}{}\n{}{}\n\n", stage.name, stage.about.empty() ? "" : ": ",
                              stage.about, variables, stage.shown());
  }
  return text;
}

ExitStatus run(RunOptions& options) {
  const CommonOptions& common = options.common;
  const bool is_dry_run = options.plan.allows_unset;
  if (options.plan.folder.empty() && !is_dry_run)
    throw Error("the run needs a folder; give --out DIR");
  if (options.plan.folder.empty()) options.plan.folder = "OUT";
  options.plan.seed = common.seed;
  const Plan plan(RecipeFile::read(options.recipe, options.changes), options.plan, inspect_command);
  if (!plan.left_out.empty()) log_note("left out: " + first_few(plan.left_out));
  const bool as_jsonl = common.format() == OutputFormat::jsonl;
  Output output("-");
  if (is_dry_run) {
    output.write_untrusted(description_of(plan, as_jsonl));
    return ExitStatus::done;
  }
  const RecipeOutcome outcome =
      run_recipe(plan, {std::filesystem::read_symlink("/proc/self/exe"), common.threads,
                        common.models.hub.offline, common.no_cache});
  output.write_untrusted(as_jsonl ? dump(outcome.report) + "\n" : report_text(outcome.report));
  log_note("the report is " + (plan.folder / "report.html").string());
  if (outcome.below_gate.empty())
    return outcome.some_failed ? ExitStatus::some_failed : ExitStatus::done;
  log_warning(
      fmt::format("the stage {} is below its gate, so the run stopped", outcome.below_gate));
  return ExitStatus::below_gate;
}

}  // namespace

void add_run_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *app.add_subcommand("run", "Run a recipe, from data to evaluation");
  add_footer(command, run_examples);
  command.add_option("RECIPE", options->recipe, "A TOML file of stages")->required()->type_name("");
  command.add_option("--out", options->plan.folder, "The run's folder")->type_name("DIR");
  add_list(command, "--set", options->changes, "KEY=VALUE", "Change one of its settings");
  command.add_option("--until", options->plan.until, "Stop after this stage")->type_name("STAGE");
  command.add_flag("--dry-run", options->plan.allows_unset,
                   "Check the recipe, and show its commands");
  add_common_flags(command, options->common);
  command.remove_option(command.get_option("--output"));
  command.get_option("--format")->description("Default: text");
  command.get_option("--seed")->description("For each stage that has none of its own. Default: 0");
  command.callback([options, &status] { status = run(*options); });
}

}  // namespace assay
