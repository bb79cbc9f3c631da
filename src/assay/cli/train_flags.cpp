#include "assay/cli/train_flags.h"

#include <fmt/ranges.h>

#include <set>

#include "assay/cli/checker_flags.h"
#include "assay/cli/choice_flag.h"
#include "assay/cli/flags.h"
#include "assay/cli/number_flag.h"
#include "assay/io/input/record_fields.h"
#include "assay/tensor/kernels/compute.h"
#include "assay/train/layouts.h"

namespace assay {
namespace {

constexpr double tiny = 1e-6;

// The first is the default.
template <typename Value, typename Target>
void add_word(CLI::App& command, const char* flag, Target& target,
              const std::vector<std::pair<std::string, Value>>& choices, const std::string& help) {
  add_choice<Value>(command, flag, target, {choices.begin(), choices.end()},
                    fmt::format("{}. Default: {}", help, choices[0].first))
      ->default_function([&target, choices] {
        return std::ranges::find(choices, target,
                                 [](const auto& each) { return Target(each.second); })
            ->first;
      });
}

void add_data_flags(CLI::App& command, TrainOptions& run) {
  command.add_option("--model", run.model, "A folder or a Hugging Face id")
      ->required()
      ->type_name("MODEL");
  command.add_option("--data", run.data, "Rows as JSON Lines, JSON, CSV, TSV or Parquet")
      ->required()
      ->type_name("FILE");
  command.add_option("--out", run.out, "The run's folder. The same command resumes it")
      ->type_name("DIR");
  command.add_option("--eval-data", run.eval_data, "Rows to measure on")->type_name("FILE");
  add_number(command, "--eval-every", run.eval_every, 1, huge,
             "Steps. Default: only before the first and after the last")
      ->needs("--eval-data");
  add_number(command, "--max-length", run.reading.max_length, 2, huge,
             "The tokens of a sample with its prompt. Default: the model's window");
  add_word<Overlong>(command, "--overlong", run.reading.overlong,
                     {{"skip", Overlong::skip}, {"cut", Overlong::cut}, {"fail", Overlong::fail}},
                     "What happens to a longer one");
  command.add_flag("--keep-order", run.keeps_order, "Do not shuffle, as for a curriculum");
}

void add_chat_flags(CLI::App& command, DataOptions& reading) {
  add_system_flag(command, reading.system);
  command
      .add_flag("--raw", reading.raw, "A prompt that is a string gets no chat template, as in TRL")
      ->excludes("--system");
  command.add_flag_function(
      "--thinking,!--no-thinking", [&reading](std::int64_t count) { reading.thinking = count > 0; },
      "For models that can think first. Default: the model's own");
}

void add_step_flags(CLI::App& command, TrainOptions& run) {
  add_number(command, "--steps", run.steps, 1, huge,
             "The data repeats as needed. Default: by --epochs");
  add_number(command, "--epochs", run.epochs, tiny, 1e6, "Passes over the data")
      ->excludes("--steps");
  add_number(command, "--batch-size", run.batch_size,
             run.learner.objective == Objective::kto ? 2 : 1, huge,
             run.samples() ? "The prompts of a step" : "The examples of a step");
  add_number(command, "--lr", run.rate, 0, 1e38,
             fmt::format("Default: {}, and ten times that with --lora", run.rate));
  using Shape = Schedule::Shape;
  add_word<Shape>(
      command, "--schedule", run.schedule.shape,
      {{"linear", Shape::linear}, {"cosine", Shape::cosine}, {"constant", Shape::constant}},
      "How the rate falls");
  add_number(command, "--warmup", run.schedule.warmup, 0, huge, "Steps, or below 1 their share");
  OptimizerOptions& adam = run.learner.optimizer;
  add_number(command, "--weight-decay", adam.weight_decay, 0, huge, "Of the matrices");
  add_number(command, "--max-grad-norm", adam.largest_norm, 0, huge, "0 does not clip");
  add_number(command, "--adam-beta1", adam.beta1, 0, 1 - tiny, "The memory of the gradient");
  add_number(command, "--adam-beta2", adam.beta2, 0, 1 - tiny, "That of its square");
  add_number(command, "--adam-epsilon", adam.epsilon, 1e-30, 1, "Added to its root");
  add_number(command, "--save-every", run.save_every, 1, huge, "Steps. Default: every ten minutes");
}

void add_memory_flags(CLI::App& command, TrainFlags& flags) {
  LearnerOptions& learner = flags.run.learner;
  add_number(command, "--lora", learner.lora.rank, 1, 4096,
             "Train an adapter of this rank. Default: train every weight");
  add_number(command, "--lora-alpha", learner.lora.alpha, tiny, huge, "Default: twice the rank")
      ->needs("--lora");
  command
      .add_option("--lora-targets", learner.lora.targets,
                  "Such as q_proj,v_proj. Default: every linear layer of the blocks")
      ->delimiter(',')
      ->needs("--lora")
      ->type_name("LAYERS");
  add_number(command, "--pass-tokens", learner.pass_tokens, 1, huge,
             "The tokens that go through the model at once. Default: 768, and 8192 on a GPU");
  if (learner.objective != Objective::classifier) {
    command.add_flag_function(
        "--recompute,!--no-recompute",
        [&learner](std::int64_t count) { learner.recomputes = count > 0; },
        "Activation checkpointing. Default: for long samples");
  }
  command.add_flag(
      "--offload", flags.offloads,
      "Keep the optimizer's state in a file, and unload a reward's models, between uses");
}

void add_kto_flags(CLI::App& command, KtoOptions& kto) {
  add_number(command, "--beta", kto.responses.beta, tiny, huge,
             "Higher stays nearer the reference");
  add_number(command, "--desirable-weight", kto.responses.desirable, 0, huge, "Of a completion");
  add_number(command, "--undesirable-weight", kto.responses.undesirable, 0, huge,
             "Of a completion");
  add_number(command, "--sentence-weight", kto.sentence_weight, 0, huge,
             "Of the loss of the sentences");
  add_number(command, "--sentence-beta", kto.sentences.beta, tiny, huge, "As --beta");
  add_number(command, "--sentence-desirable-weight", kto.sentences.desirable, 0, huge,
             "Of a sentence");
  add_number(command, "--sentence-undesirable-weight", kto.sentences.undesirable, 0, huge,
             "Of a sentence");
  command.add_flag("--pool-sentences", kto.pools_sentences,
                   "Every sentence weighs the same, and not every completion");
}

void add_grpo_flags(CLI::App& command, TrainFlags& flags) {
  GrpoOptions& grpo = flags.run.learner.loss.grpo;
  RolloutOptions& rollouts = flags.run.rollouts;
  add_number(command, "-n,--group-size", rollouts.group_size, 2, 4096, "The samples of a prompt");
  add_number(command, "--max-tokens", grpo.max_tokens, 1, huge, "Of a sample");
  add_number(command, "--temperature", grpo.temperature, 0.01, 100, "Of the samples");
  add_number(command, "--updates", rollouts.updates, 1, 1000, "On each step's samples");
  add_number(command, "--beta", grpo.beta, 0, huge, "The weight of the KL term");
  command.add_flag("--plain-kl", grpo.has_plain_kl,
                   "That term is not weighted by the ratio, as in the paper");
  add_number(command, "--entropy-bonus", grpo.entropy_bonus, 0, huge,
             "The weight of the mean entropy");
  add_number(command, "--clip", grpo.clip_low, 0, 1,
             "How far a token's odds may fall within a step");
  add_number(command, "--clip-high", grpo.clip_high, 0, huge,
             "How far they may rise. Default: --clip");
  add_word<Normalisation>(command, "--loss", grpo.normalisation,
                          {{"dapo", Normalisation::dapo},
                           {"grpo", Normalisation::grpo},
                           {"dr_grpo", Normalisation::dr_grpo},
                           {"bnpo", Normalisation::bnpo}},
                          "What the tokens' losses are divided by");
  add_word<RewardScale>(
      command, "--scale-rewards", rollouts.scale,
      {{"group", RewardScale::group}, {"batch", RewardScale::batch}, {"none", RewardScale::none}},
      "Whose deviation divides the advantages");
  command.add_flag("--mask-cut-off", rollouts.masks_cut_off,
                   "A sample that is cut off has no loss");
  add_choice<Precision>(
      command, "--rollout-precision", rollouts.precision,
      {{"f32", Precision::f32}, {"bf16", Precision::bf16}, {"int8", Precision::int8}},
      "Default: that of training");
  add_number(command, "--max-correction", grpo.largest_correction, 1, huge,
             "Of a token's weight, where the sampler's odds are not the policy's");

  command.option_defaults()->group("Reward");
  flags.rewards.helper_flag = "--language-model";
  add_preset_flags(command, flags.preset);
  add_reward_flags(command, flags.rewards);
}

void add_objective_flags(CLI::App& command, TrainFlags& flags) {
  const Objective objective = flags.run.learner.objective;
  ObjectiveOptions& loss = flags.run.learner.loss;
  if (objective == Objective::grpo) {
    add_grpo_flags(command, flags);
    return;
  }
  if (objective == Objective::dpo)
    add_number(command, "--beta", loss.dpo_beta, tiny, huge, "Higher stays nearer the reference");
  if (objective == Objective::kto) add_kto_flags(command, loss.kto);
  if (objective == Objective::reward_model) {
    add_number(command, "--margin", loss.margin, 0, huge, "By which the chosen should win");
    add_number(command, "--centring", loss.centring, 0, huge, "The pull of the rewards to 0");
  }
  if (objective == Objective::classifier) {
    add_checkers_flag(command, flags.run.checkers);
    constexpr auto roles =
        std::to_array<std::string_view>({"claim", "response", "context", "label"});
    add_field_flag(command, flags.rewards.fields, roles);
  } else {
    add_field_flag(command, flags.rewards.fields, lesson_roles);
  }
  add_compute_flags(command, flags.rewards.common);
}

}  // namespace

void add_train_flags(CLI::App& command, TrainFlags& flags) {
  const std::string usual = command.option_defaults()->get_group();
  command.option_defaults()->group("Data");
  add_data_flags(command, flags.run);
  if (flags.run.learner.objective != Objective::classifier)
    add_chat_flags(command, flags.run.reading);
  command.option_defaults()->group("Steps");
  add_step_flags(command, flags.run);
  command.option_defaults()->group("Memory");
  add_memory_flags(command, flags);
  if (flags.run.learner.objective == Objective::sft) {
    add_list(command, "--with-prompt", flags.kept_prompts, "NAME=FILE",
             "The model keeps this in place of one that `assay prompts` lists")
        ->excludes("--lora")
        ->group("Data");
  }
  command.option_defaults()->group("Objective");
  add_objective_flags(command, flags);
  command.option_defaults()->group(usual);
  command.get_option("--field")->group("Data");
  command.get_option("--device")->group(usual);
  command.get_option("--precision")->get_validator(0)->description("{bf16,f32}");
  command.get_option("--precision")
      ->group(usual)
      ->description(
          "Of the products; the weights stay in f32. Default: bf16 where the machine has it, else "
          "f32");
  command.add_flag("--dry-run", flags.is_dry_run,
                   "Check the data, and show a sample with its loss mask and the memory needed");
  add_common_flags(command, flags.rewards.common);
  command.remove_option(command.get_option("--output"));
  command.get_option("--format")->description("Default: text");
  command.get_option("--no-cache")->description("Read and store no verdicts or remote replies");
  command.get_option("--seed")->description(
      "For the order, the samples and new weights. Default: 0");
}

Precision training_precision(ComputeOptions compute) {
  if (compute.precision == Precision::int8)
    throw Error("nothing can be trained in int8; give --precision bf16 or f32");
  if (!compute.precision)
    compute.precision =
        compute.device == Device::cuda || cpu_has_bf16() ? Precision::bf16 : Precision::f32;
  return precision_for(compute);
}

Json training_settings_of(CLI::App& command) {
  // The model and the data are compared by their contents.
  static const std::set<std::string> others = {
      "--help",       "--model",      "--data",       "--out",       "--eval-data",
      "--eval-every", "--save-every", "--offload",    "--recompute", "--dry-run",
      "--format",     "--threads",    "--offline",    "--no-cache",  "--concurrency",
      "--timeout",    "--base-url",   "--web-url",    "--web-rate",  "--web-concurrency",
      "--preset",     "--set",        "--with-prompt"};
  Json settings = Json::object();
  for (CLI::Option* flag : command.get_options()) {
    const std::string name = "--" + flag->get_lnames().at(0);
    if (others.contains(name)) continue;
    std::string value = flag->capture_default_str()->get_default_str();
    if (value.empty()) value = fmt::format("{}", fmt::join(flag->results(), " "));
    settings[name] = value;
  }
  return settings;
}

}  // namespace assay
