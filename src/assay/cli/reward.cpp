// `assay reward` and `assay presets`.
#include <CLI/CLI.hpp>

#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/journal.h"
#include "assay/cli/output.h"
#include "assay/cli/reward_setup.h"
#include "assay/report/json_values.h"
#include "assay/report/reward_text.h"
#include "assay/reward/preset_file.h"

namespace assay {
namespace {

constexpr const char* reward_examples = R"(Examples:
  assay reward rollouts.jsonl --index wiki.index
  assay reward rollouts.jsonl --preset knowrl --index wiki.index --model openai:NAME
  assay reward rollouts.jsonl --preset reasoning --set terms.detail.weight=0.01
  assay presets robust > mine.toml && assay reward rollouts.jsonl --preset mine.toml

Exit status: 0 done, 2 bad usage or unusable input, 3 some records or sources failed.)";

struct ScoringOptions : RewardOptions {
  PresetChoice preset;
  bool resumes = false;
  std::vector<std::string> settings;  // for the journal
};

Task<Json> resume_or_reward(const Rewarder& rewarder, Journal& journal, const Record& record) {
  const std::string key = journal_key(record);
  if (std::optional<Json> line = journal.take(key)) co_return std::move(*line);
  Json line = co_await rewarder.reward(record);
  if (!line.contains("error")) journal.add(key, line);
  co_return line;
}

ExitStatus run_reward(const ScoringOptions& options) {
  Preset preset = options.preset.read();
  Inputs inputs(options.files, RecordKind::completion, FieldMap(options.fields, reward_roles));
  require_writable(options.common.output);
  if (preset.needs_evidence() && !options.has_sources() && inputs.lack_evidence())
    refuse_lack_of_evidence();
  RewardSetup setup(options);
  const Rewarder rewarder = setup.rewarder_of(std::move(preset));

  Journal journal(options.settings, options.resumes && !options.common.no_cache);
  using Job = InOrder<Json>::Job;
  Output output(options.common.output);
  const bool as_jsonl = options.common.format(OutputFormat::jsonl) == OutputFormat::jsonl;
  std::size_t done = 0;
  std::size_t failed = 0;
  {
    Progress progress("Scoring");
    const auto emit = [&](const Job& job, const Json& line) {
      const Record& record = job.record;
      output.write_untrusted(as_jsonl ? line_with_id(record.id, record.id_is_number, line)
                                      : reward_text(record.id, line));
      if (line.contains("error")) ++failed;
      progress.update(job.fraction_after, fmt::format("{} records done", ++done));
    };
    InOrder<Json>(
        inputs, setup.checking().window(),
        [&](const Job& job) { return resume_or_reward(rewarder, journal, job.record); }, emit)
        .run();
  }
  journal.remove();
  setup.checking().log_usage();
  const ReadFaults& faults = setup.checking().faults();
  if (faults.any()) log_warning("of the evidence, " + faults.describe());
  if (done == 0) log_warning("the input holds no records");
  if (failed > 0)
    log_warning(fmt::format("{} of {} records failed; their lines say why", failed, done));
  return failed > 0 || faults.any() ? ExitStatus::some_failed : ExitStatus::done;
}

}  // namespace

void add_reward_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<ScoringOptions>();
  CLI::App& command = *app.add_subcommand("reward", "Score completions for training");
  add_footer(command, reward_examples);
  command
      .add_option("FILE", options->files,
                  "Records (JSON Lines, JSON, CSV, TSV, Parquet), or - for standard input")
      ->required()
      ->type_name("");
  add_preset_flags(command, options->preset);
  add_reward_flags(command, *options);
  add_thinking_flag(command, *options);
  add_common_flags(command, options->common);
  command.get_option("--format")->description("Default: jsonl");
  add_resume_flag(command, options->resumes);
  command.callback([options, &command, &status] {
    options->settings = settings_of(command);
    status = run_reward(*options);
  });
}

void add_presets_command(CLI::App& app, ExitStatus& status) {
  const auto wanted = std::make_shared<std::string>();
  CLI::App& command = *app.add_subcommand("presets", "List the reward presets, or print one");
  add_footer(command, "Example:\n  assay presets robust > mine.toml");
  command.add_option("NAME", *wanted, "The preset to print")->type_name("");
  command.callback([wanted, &status] {
    Output output("-");
    if (!wanted->empty()) output.write(built_in_preset(*wanted));
    for (const auto& [name, text] : built_in_presets()) {
      const std::string_view comment = text.substr(2, text.find('\n') - 2);
      if (wanted->empty()) output.write(fmt::format("{:10} {}\n", name, comment));
    }
    status = ExitStatus::done;
  });
}

}  // namespace assay
