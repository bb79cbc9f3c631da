#include "assay/cli/reward_setup.h"

#include <CLI/CLI.hpp>

#include "assay/base/log.h"
#include "assay/cli/checker_flags.h"

namespace assay {

void add_reward_flags(CLI::App& command, RewardOptions& options) {
  add_field_flag(command, options.fields, reward_roles);
  add_evidence_flags(command, options);
  add_verifier_flags(command, options);
  add_claim_flags(command, options);
  add_verdict_flags(command, options);
  for (const char* flag : {"--verifier", "--mode"})
    command.get_option(flag)->each([&](const std::string&) { options.has_verifier = true; });
  command.get_option("--extractor")->each([&](const std::string&) {
    options.has_extractor = true;
  });
  command.get_option(options.helper_flag)
      ->description(
          "The language model for every step that a preset gives to one, and for the next three");
  command
      .add_option(
          "--judge", options.judge,
          fmt::format("The language model that grades and compares answers. Default: that of {}, "
                      "else rules and a reranker",
                      options.helper_flag))
      ->type_name("MODEL");
  command
      .add_option("--reward-model", options.reward_model,
                  "A model with one output, for the term reward_model")
      ->type_name("MODEL");
}

void add_thinking_flag(CLI::App& command, RewardOptions& options) {
  command.add_flag("--thinking", options.is_thinking,
                   "The chat template opens a think block, so a completion must close one");
}

void add_preset_flags(CLI::App& command, PresetChoice& choice) {
  command
      .add_option("--preset", choice.name,
                  fmt::format("One that `assay presets` lists, or a TOML file. Default: {}",
                              default_preset))
      ->type_name("NAME");
  add_list(command, "--set", choice.changes, "KEY=VALUE", "Change one of its settings");
}

RewardSetup::RewardSetup(const RewardOptions& options)
    : options_(&options),
      cache_(options.common.no_cache ? 0 : VerdictCache::usual_capacity),
      setup_(options, &cache_) {}

CheckerOptions RewardSetup::pinned_by(const CheckerPins& pins) const {
  CheckerOptions pinned = static_cast<const CheckerOptions&>(*options_);
  const std::string& model = options_->helper;
  pinned.hits = pins.hits;
  pinned.excuses_stray_languages = true;
  if (!options_->has_verifier) {
    const std::string instead = model.empty() ? default_verifier : model;
    pinned.verifier = pins.verifier == CheckerPins::language_model ? instead : pins.verifier;
  }
  if (!options_->has_extractor && pins.extractor != "rules" && !model.empty())
    pinned.extractor = model;
  if (pinned.extractor == "rules") return pinned;
  if (pins.extractor == "atomic" || pins.extractor == "safe") pinned.atomic = true;
  if (pins.extractor == "safe") pinned.safe.revises = pinned.safe.filters = true;
  if (pinned.safe.search_steps == 0 && (!pinned.indexes.empty() || !pinned.web.engine.empty()))
    pinned.safe.search_steps = pins.search_steps;
  return pinned;
}

std::string RewardSetup::judge() const {
  return options_->judge.empty() ? options_->helper : options_->judge;
}

std::vector<std::string> RewardSetup::departures_of(const Preset& preset,
                                                    const CheckerOptions& used) const {
  std::vector<std::string> departures;
  const auto note = [&](bool departs, const char* role, const std::string& instead,
                        const std::string& remedy) {
    if (!departs || !preset.published.contains(role)) return;
    departures.push_back(fmt::format("{}: {}, where the published method uses {}{}", preset.name,
                                     instead, preset.published.at(role), remedy));
  };
  const std::string give_model = fmt::format("; give {} MODEL", options_->helper_flag);
  if (preset.needs_evidence()) {
    note(used.extractor == "rules", "extractor", "rules find the claims", give_model);
    const std::string verdicts = used.verifier + " gives the verdicts";
    if (preset.checker.verifier == CheckerPins::language_model) {
      note(!is_language_model(used.verifier, used), "verifier", verdicts, give_model);
    } else if (used.verifier != preset.checker.verifier) {
      note(true, "verifier", verdicts, "; leave out --verifier");
    } else {
      note(!used.no_rules, "verifier", "rules help the verifier", "; give --no-rules");
    }
    note(used.web.engine.empty(), "web", "the evidence is what you give", "; give --web ENGINE");
    note(true, "evidence", "the verifier reads the best sentences of assay's own search", "");
    note(!used.calibration.empty(), "verifier", "--calibration sets the threshold", "");
  }
  if (judge().empty()) {
    note(preset.needs(Need::grade), "judge", "rules grade the answer", "; give --judge MODEL");
    note(preset.needs(Need::comparison), "judge",
         "a reranker compares the answer with the reference", "; give --judge MODEL");
  }
  note(preset.needs(Need::model_score) && options_->reward_model.empty(), "reward_model",
       "there is no reward model, so its term is 0", "; give --reward-model MODEL");
  return departures;
}

std::shared_ptr<const PairScorer> RewardSetup::scorer(const std::string& model) {
  if (!scorers_.contains(model))
    scorers_.emplace(model, load_scorer(model, options_->common.models));
  return scorers_.at(model);
}

Rewarder RewardSetup::rewarder_of(Preset preset, bool is_quiet) {
  const CheckerOptions pinned = pinned_by(preset.checker);
  if (!pinned.calibration.empty() && pinned.calibration != uncalibrated) {
    preset.checker.is_raw = false;
    preset.checker.threshold = 0.5;
  }
  RewardModels models;
  if (preset.needs(Need::model_score) && !options_->reward_model.empty()) {
    models.reward_model = scorer(options_->reward_model);
  } else if (preset.needs(Need::model_score) && !preset.published.contains("reward_model")) {
    throw Error("{} has the term reward_model; give --reward-model MODEL", preset.name);
  }
  if (preset.needs_evidence()) models.checker = setup_.make_checker(pinned);
  const bool may_judge =
      preset.needs(Need::grade) || preset.needs(Need::comparison) || preset.needs(Need::audit);
  if (may_judge && !judge().empty()) models.judge = setup_.prompted(judge());
  if (preset.needs(Need::audit) || (preset.needs(Need::comparison) && judge().empty())) {
    // A run that needs no model for its verdicts needs none for this.
    const char* usual = pinned.verifier == "lexical" ? "lexical" : default_reranker;
    models.reranker = scorer(pinned.search.reranker.empty() ? usual : pinned.search.reranker);
  }
  std::vector<std::string> departures = departures_of(preset, pinned);
  for (const std::string& departure : departures) {
    if (!is_quiet) log_note(departure);
  }
  return {std::move(preset), std::move(models), FieldMap(options_->fields, reward_roles),
          options_->is_thinking, std::move(departures)};
}

}  // namespace assay
