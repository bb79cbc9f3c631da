// `assay train`.
#include "assay/base/interrupt.h"
#include "assay/base/log.h"
#include "assay/cli/checker_flags.h"
#include "assay/cli/choice_flag.h"
#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/cli/train_flags.h"
#include "assay/report/json_values.h"
#include "assay/train/dry_run.h"
#include "assay/train/layouts.h"
#include "assay/train/model_folder.h"
#include "assay/train/run.h"

namespace assay {
namespace {

constexpr const char* train_examples = R"(Examples:
  assay train sft --model HuggingFaceTB/SmolLM2-135M-Instruct --data chats.jsonl --out tuned
  assay train grpo --model tuned/model --data prompts.jsonl --index wiki.index --lora 16 --out rl
  assay train merge rl --out merged

The folder gets model/, metrics.jsonl and curves.html. Ctrl-C saves, and the same command resumes.)";

struct Kind {
  const char* name;
  Objective objective;
  double rate;
  const char* help;
};

constexpr auto kinds = std::to_array<Kind>({
    {"sft", Objective::sft, 2e-5, "Learn completions, chats or plain text"},
    {"dpo", Objective::dpo, 1e-6, "Prefer the chosen answer of each pair"},
    {"kto", Objective::kto, 1e-6,
     "Learn from answers, and sentences, that are labelled good or bad"},
    {"reward-model", Objective::reward_model, 2e-5, "Learn to score the chosen answer higher"},
    {"grpo", Objective::grpo, 1e-6, "Sample answers, and learn from their rewards"},
    {"classifier", Objective::classifier, 2e-5, "Fine-tune a checker on labelled claims"},
});

void fill_defaults(const CLI::App& command, TrainFlags& flags) {
  constexpr std::size_t gpu_pass_tokens = 8192;
  TrainOptions& run = flags.run;
  LearnerOptions& learner = run.learner;
  CommonOptions& common = flags.rewards.common;
  run.hub = common.models.hub;
  run.prompts = Prompts(flags.kept_prompts).replaced();
  learner.seed = common.seed;
  learner.compute = common.models.compute;
  learner.compute.precision = training_precision(learner.compute);
  common.models.compute.precision.reset();  // a reward's models keep their own
  if (learner.lora.rank > 0 && command.count("--lr") == 0) run.rate *= 10;
  if (learner.lora.alpha == 0) learner.lora.alpha = 2 * static_cast<double>(learner.lora.rank);
  if (learner.compute.device == Device::cuda && command.count("--pass-tokens") == 0)
    learner.pass_tokens = gpu_pass_tokens;
  if (flags.offloads) learner.optimizer.offload_folder = run.out.empty() ? "." : run.out;
  const bool has_lessons = !run.samples() && learner.objective != Objective::classifier;
  run.reading.fields =
      FieldMap(flags.rewards.fields, has_lessons ? Names(lesson_roles) : Names(reward_roles));
}

void set_up_rewards(const CLI::App& command, TrainFlags& flags) {
  struct Loaded {
    Loaded(const TrainFlags& flags, bool is_quiet)
        : setup(flags.rewards), rewarder(setup.rewarder_of(flags.run.rollouts.preset, is_quiet)) {
      const ReadFaults& faults = setup.checking().faults();
      if (faults.any() && !is_quiet) log_warning("of the evidence, " + faults.describe());
    }

    RewardSetup setup;
    Rewarder rewarder;
  };
  GrpoOptions& grpo = flags.run.learner.loss.grpo;
  if (command.count("--clip-high") == 0) grpo.clip_high = grpo.clip_low;
  RolloutOptions& rollouts = flags.run.rollouts;
  if (rollouts.precision) {
    rollouts.precision = precision_for({rollouts.precision, flags.run.learner.compute.device});
  }
  rollouts.preset = flags.preset.read();
  rollouts.has_shared_evidence = flags.rewards.has_sources();
  rollouts.open_rewarder = [&flags, has_opened = false]() mutable {
    const auto loaded = std::make_shared<Loaded>(flags, std::exchange(has_opened, true));
    return std::shared_ptr<const Rewarder>(loaded, &loaded->rewarder);
  };
}

std::string result_text(const TrainOptions& run, const Json& line) {
  std::string text = fmt::format("{} after {}", (run.out / "model").string(),
                                 count_of(line.value("step", 0), "step"));
  for (const char* name : {"loss", "reward", "eval_loss", "eval_accuracy", "eval_reward"}) {
    if (line.contains(name) && line[name].is_number())
      text += fmt::format(", {} {:.3f}", name, line[name].get<double>());
  }
  return text + "\n";
}

void run_train(CLI::App& command, TrainFlags& flags) {
  TrainOptions& run = flags.run;
  if (run.out.empty() && !flags.is_dry_run) throw Error("the run needs a folder; give --out DIR");
  fill_defaults(command, flags);
  if (run.samples()) set_up_rewards(command, flags);
  run.settings = {{"the objective", command.get_name()}};
  run.settings.update(training_settings_of(command));
  run.settings["--precision"] = name_of(run.learner.compute.precision.value_or(Precision::f32));
  run.settings["--device"] = run.learner.compute.device == Device::cuda ? "cuda" : "cpu";
  if (run.samples()) run.settings["the preset"] = run.rollouts.preset.settings.flatten();

  set_compute_threads(flags.rewards.common.threads);
  const bool as_jsonl = flags.rewards.common.format() == OutputFormat::jsonl;
  try {
    const Json result = flags.is_dry_run ? describe_run(run) : train(run);
    const auto as_text = [&] {
      return flags.is_dry_run ? description_text(result) : result_text(run, result);
    };
    Output("-").write_untrusted(as_jsonl ? dump(result) + "\n" : as_text());
  } catch (const Interrupted&) {
    end_by_interrupt();
  }
}

void add_merge_command(CLI::App& parent, ExitStatus& status) {
  struct Options {
    std::string adapter;
    std::vector<std::string> checkers;
    std::filesystem::path out;
    Precision precision = Precision::f32;
    CommonOptions common;
  };
  const auto options = std::make_shared<Options>();
  CLI::App& command =
      *parent.add_subcommand("merge", "Make a whole model of a LoRA adapter and its base");
  command
      .add_option("ADAPTER,--model", options->adapter,
                  "Its folder, that of its run, or a Hugging Face id")
      ->required()
      ->type_name("");
  command.add_option("-o,--out", options->out, "A new folder")->required()->type_name("DIR");
  add_choice<Precision>(command, "--precision", options->precision,
                        {{"f32", Precision::f32}, {"bf16", Precision::bf16}},
                        "Of the saved weights. Default: f32");
  add_checkers_flag(command, options->checkers);
  add_run_flags(command, options->common);
  command.callback([options, &status] {
    set_compute_threads(options->common.threads);
    merge_adapter(options->adapter, Catalogue(options->checkers), options->common.models.hub,
                  options->precision, options->out);
    status = ExitStatus::done;
  });
}

}  // namespace

void add_train_command(CLI::App& app, ExitStatus& status) {
  CLI::App& parent =
      *app.add_subcommand("train", "Train a language model, a reward model or a checker");
  parent.require_subcommand(1);
  add_footer(parent, train_examples);
  for (const Kind& kind : kinds) {
    const auto flags = std::make_shared<TrainFlags>();
    flags->run.learner.objective = kind.objective;
    flags->run.rate = kind.rate;
    if (flags->run.samples()) flags->run.batch_size = 4;
    CLI::App& command = *parent.add_subcommand(kind.name, kind.help);
    add_train_flags(command, *flags);
    command.callback([flags, &command, &status] {
      run_train(command, *flags);
      status = ExitStatus::done;
    });
  }
  add_merge_command(parent, status);
}

}  // namespace assay
