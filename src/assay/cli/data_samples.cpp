// The steps of `assay data` that read a model's samples.
#include "assay/cli/choice_flag.h"
#include "assay/cli/data_step.h"
#include "assay/cli/flags.h"
#include "assay/cli/number_flag.h"
#include "assay/data/difficulty.h"
#include "assay/data/preferences.h"
#include "assay/data/traces.h"

namespace assay {
namespace {

constexpr const char* samples = "The lines of `assay generate`";

struct SampleStep : DataStep {
  std::vector<std::string> scores;
  std::vector<std::string> blind;
  std::string tokenizer;
  PreferenceOptions preferences;
  std::size_t per_prompt = 1;
  bool by_rules = false;

  std::vector<Group> groups() { return groups_of(rows(), read_rows(scores), drops); }
};

using Choose = Rows (*)(const std::vector<Group>&, const PreferenceOptions&, Drops&);

std::pair<CLI::App&, SampleStep&> add_scored_step(CLI::App& data, const StepHelp& help,
                                                  Choose choose) {
  const auto added = add_step<SampleStep>(data, help, [choose](SampleStep& step) {
    step.preferences.length_of = length_counter(step.tokenizer, step.common.models.hub);
    return choose(step.groups(), step.preferences, step.drops);
  });
  add_list(added.first, "--scores", added.second.scores, "FILE",
           "What `assay reward` or `assay check` wrote for them. Default: their own fields");
  return added;
}

void add_ranking_flag(CLI::App& command, SampleStep& step) {
  add_choice<Ranking>(command, "--by", step.preferences.by,
                      {{"precision", Ranking::precision}, {"reward", Ranking::reward}},
                      "Default: precision, if the scores count claims");
}

void add_preference_steps(CLI::App& data) {
  const auto [best, of_best] =
      add_scored_step(data,
                      {"best", "The best sample of each prompt, for SFT", samples,
                       "assay data best samples.jsonl --scores scores.jsonl -o sft.jsonl"},
                      best_of);
  add_ranking_flag(best, of_best);

  const auto [pairs, of_pairs] = add_scored_step(
      data,
      {"pairs", "A chosen and a rejected sample, for DPO or a reward model", samples,
       "assay data pairs samples.jsonl --scores scores.jsonl -o dpo.jsonl"},
      pairs_of);
  add_ranking_flag(pairs, of_pairs);
  add_number(pairs, "--margin", of_pairs.preferences.margin, 0, 1e9, "By which the chosen wins");
  add_number(pairs, "--length-gap", of_pairs.preferences.length_gap, 0, 1e9,
             "By which their answers' lengths may differ, as a share of the rejected");
  pairs.add_option("--tokenizer", of_pairs.tokenizer, "Count its tokens, and not words")
      ->type_name("MODEL");

  const auto [labels, of_labels] =
      add_scored_step(data,
                      {"labels", "Samples and their sentences as good or bad, for KTO", samples,
                       "assay data labels samples.jsonl --scores factalign.jsonl --quantile 0.5"},
                      labels_of);
  labels
      .add_option("--quantile", of_labels.preferences.quantile,
                  "Desirable is a reward above this quantile. Default: the preset's labels")
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->type_name("X");
}

}  // namespace

void add_sample_steps(CLI::App& data) {
  add_preference_steps(data);

  const auto [difficulty, of_difficulty] = add_step<SampleStep>(
      data,
      {"difficulty", "Each question with the share of its samples that are wrong", samples,
       "assay data difficulty samples.jsonl | assay data filter - --where band=hard"},
      [](SampleStep& step) {
        Drops of_blind;
        return difficulties_of(step.groups(), groups_of(read_rows(step.blind), {}, of_blind),
                               step.drops);
      });
  add_list(difficulty, "--blind", of_difficulty.blind, "FILE",
           "Samples for the same ids without the evidence. What is easy there too is dropped");

  const auto [traces, of_traces] = add_step<SampleStep>(
      data,
      {"traces", "Reasoning that reaches the right answer, for SFT", samples,
       "assay data traces samples.jsonl -o sft.jsonl"},
      [](SampleStep& step) {
        return step.by_rules ? traces_by_rules(step.rows(), step.drops)
                             : right_traces(step.groups(), step.per_prompt, step.drops);
      });
  add_number(traces, "--per-prompt", of_traces.per_prompt, 1, 1e9, "The most to keep");
  traces
      .add_flag("--by-rules", of_traces.by_rules,
                "FILE has labelled claims with a prompt, and rules write their traces")
      ->excludes("--per-prompt");
}

}  // namespace assay
