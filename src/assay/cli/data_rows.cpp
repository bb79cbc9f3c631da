// The steps of `assay data` that choose, order and reshape rows.
#include "assay/cli/data_step.h"
#include "assay/cli/flags.h"
#include "assay/cli/number_flag.h"
#include "assay/cli/train_flags.h"
#include "assay/data/difficulty.h"
#include "assay/data/filters.h"
#include "assay/train/alignment.h"

namespace assay {
namespace {

constexpr const char* any_rows = "Rows as JSON Lines, JSON, CSV, TSV or Parquet, or -";

template <typename Own>
struct With : DataStep {
  Own own;
};

void add_filter(CLI::App& data) {
  const auto [command, step] = add_step<With<FilterOptions>>(
      data,
      {"filter", "Drop rows by format, field, overlap with tests, likeness or balance", any_rows,
       "assay data filter claims.jsonl --label --exclude test.jsonl --unique --balance label"},
      [](auto& given) { return filtered(given.rows(), given.own, given.drops); });
  FilterOptions& own = step.own;
  add_list(command, "--require", own.required, "FIELD", "It is not blank");
  command.add_flag("--label", own.has_label, "The label is a known verdict");
  command.add_flag("--tags", own.has_tags, "The answer is a think block and an answer block");
  add_number(command, "--min-words", own.least_words, 0, huge, "Of the texts");
  add_number(command, "--max-words", own.most_words, 1, huge, "Default: any number");
  add_list(command, "--where", own.conditions, "TEST",
           "Such as band=easy,medium or 'difficulty>0'; ~ and !~ take a regular expression");
  add_list(command, "--exclude", own.excluded, "FILE", "A test set, which no row may overlap");
  command.add_flag("--unique", own.is_unique, "Drop duplicates and near-duplicates");
  add_list(command, "--cap", own.caps, "FIELD=N", "At most N rows for each value");
  command
      .add_option("--balance", own.balanced,
                  "As many rows for each value of the first field, within each of the others")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("FIELDS");
  add_list(command, "--text", own.texts, "FIELD",
           "What is compared and counted. Default: the claim and its evidence, else the prompt");
  add_number(command, "--similarity", own.similarity, 0.01, 1,
             "The overlap of word 3-grams from which two texts are alike");
}

void add_sample(CLI::App& data) {
  const auto [command, step] = add_step<With<SampleOptions>>(
      data,
      {"sample", "Mix files, shuffle them, and take a part", any_rows,
       "assay data sample claims.jsonl --by source --part 0,0.9 -o train.jsonl"},
      [](auto& given) {
        given.own.seed = given.seed();
        return sampled(given.rows(), given.own, given.drops);
      });
  add_number(command, "-n", step.own.count, 1, huge, "The most rows. Default: all");
  command.add_option("--part", step.own.part, "A range within 0,1. Ranges apart share no row")
      ->delimiter(',')
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->type_name("FROM,TO");
  command
      .add_option("--by", step.own.by,
                  "Rows with one value are in one part. Of several fields, the first that a row "
                  "has. Default: id")
      ->type_name("FIELDS");
}

void add_map(CLI::App& data) {
  const auto [command, step] = add_step<With<MapOptions>>(
      data,
      {"map", "Write fields from templates", any_rows,
       "assay data map pages.jsonl --match 'text=born in (\\d{4})' \\\n"
       "    --set 'prompt=When was {title} born?' --set 'answers={1}'"},
      [](auto& given) { return mapped(given.rows(), given.own, given.drops); });
  command
      .add_option("--match", step.own.match,
                  "Keep the rows that match, in any case. Its groups are {1} to {9}")
      ->type_name("FIELD=REGEX");
  add_list(command, "--set", step.own.rules, "FIELD=TEMPLATE", "{name} stands for a field");
  command
      .add_option("--prompt", step.own.prompt,
                  "The prompt becomes one that `assay prompts` lists, filled from the fields")
      ->type_name("NAME[=FILE]");
  command.add_option("--keep", step.own.kept, "Only these fields, and the id")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("FIELDS");
}

void add_curriculum(CLI::App& data) {
  const auto [command, step] = add_step<With<CurriculumOptions>>(
      data,
      {"curriculum", "Order rows from easy to hard", any_rows,
       "assay data curriculum rated.jsonl -o ordered.jsonl   # then train with --keep-order"},
      [](auto& given) {
        given.own.seed = given.seed();
        return curriculum_of(given.rows(), given.own);
      });
  command.add_option("--by", step.own.by, "Default: difficulty")->type_name("FIELD");
  add_number(command, "--phases", step.own.phases, 1, 1e6, "Each is shuffled");
  add_number(command, "--replay", step.own.replay, 0, 1,
             "The rows of earlier phases that join one, as a share of its own");
}

struct AlignStep : With<AlignmentOptions> {
  TrainOptions run{.learner = {.lora = {.rank = 128}}, .rate = 2e-5};

  Rows selected() {
    if (std::ranges::count(files, "-") > 0)
      throw Error("the rows are read twice; give a file, not -");
    run.data = files;
    run.hub = common.models.hub;
    run.reading.system = system;
    run.learner.seed = seed();
    run.learner.lora.alpha = 4 * static_cast<double>(run.learner.lora.rank);
    run.learner.compute = common.models.compute;
    run.learner.compute.precision = training_precision(run.learner.compute);
    return aligned_rows(run, own, drops);
  }
};

void add_align(CLI::App& data) {
  const auto [command, step] = add_step<AlignStep>(
      data,
      {"align", "Keep the rows whose gradients are most like those of the targets",
       "Rows for `assay train sft`",
       "assay data align pool.jsonl --targets held-out.jsonl --model M --keep 0.2"},
      [](AlignStep& given) { return given.selected(); });
  command.add_option("--model", step.run.model, "A folder or a Hugging Face id")
      ->required()
      ->type_name("MODEL");
  add_list(command, "--targets", step.own.targets, "FILE",
           "Rows like those that it should get right. The best of the files counts")
      ->required();
  add_number(command, "--keep", step.own.kept_share, 1e-9, 1, "The share to keep");
  add_number(command, "--epochs", step.own.epochs, 0, 1000,
             "Of the warm-up. Each costs a gradient for every row, and 0 costs one");
  add_number(command, "--warmup-share", step.own.warmup_share, 1e-9, 1, "Of the rows");
  add_number(command, "--lora", step.run.learner.lora.rank, 1, 4096, "The adapter's rank");
  add_number(command, "--lr", step.run.rate, 0, 1, "Of the warm-up");
  add_compute_flags(command, step.common);
  command.get_option("--precision")
      ->description("Default: bf16 where the machine has it, else f32");
}

}  // namespace

void add_row_steps(CLI::App& data) {
  for (const auto add : {add_filter, add_sample, add_map, add_curriculum, add_align}) add(data);
}

}  // namespace assay
