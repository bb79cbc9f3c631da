#include "assay/cli/checker_setup.h"

#include <ranges>

#include "assay/base/log.h"
#include "assay/check/belief/tables.h"
#include "assay/check/claims/prompted_extractor.h"
#include "assay/check/claims/rules.h"
#include "assay/check/prompted_verifier.h"
#include "assay/cli/output.h"
#include "assay/model/generator/decoder_source.h"

namespace assay {
namespace {

using Beliefs = CheckerOptions::Beliefs;

// Servers and rollouts are kept busy only by many more claims than fill a classifier's batch.
constexpr std::size_t claims_for_waiting = 1024;
constexpr InputWindow window_for_waiting{
    .records = 512, .text_bytes = 128'000, .opens_slowly = false};

std::vector<std::shared_ptr<Source>> open_sources(const CheckerOptions& options) {
  std::vector<std::shared_ptr<Source>> sources;
  sources.reserve(options.indexes.size() + 1);
  for (const std::string& folder : options.indexes) {
    sources.push_back(std::make_shared<Index>(folder, options.search, options.common.models));
  }
  if (options.web.engine.empty()) return sources;
  if (options.common.models.hub.offline) {
    throw Error(
        "--web sends claims over the network, which --offline forbids; leave out one of them");
  }
  WebOptions web = options.web;
  web.use_cache = !options.common.no_cache;
  sources.push_back(std::make_shared<Web>(web));
  return sources;
}

std::map<std::string, std::string> language_routes(const std::vector<std::string>& rules) {
  std::map<std::string, std::string> routes;
  for (const std::string& rule : rules) {
    const std::size_t equals = rule.find('=');
    const std::string_view tags = std::string_view(rule).substr(0, equals);
    if (equals == std::string::npos || equals + 1 == rule.size() || tags.empty())
      throw Error("--verifier-for {}: give a language and a model, as in de=MODEL", rule);
    for (const auto part : std::views::split(tags, ',')) {
      const std::string tag(part.begin(), part.end());
      const auto code = tag == Verifiers::any_other ? tag : language_code(tag);
      if (!code)
        throw Error(
            "--verifier-for {}: \"{}\" is no language; give a code such as de or zh, or `other`",
            rule, tag);
      routes[*code] = rule.substr(equals + 1);
    }
  }
  return routes;
}

std::optional<Calibration> given_calibration(const CheckerOptions& options) {
  if (options.calibration.empty() || options.calibration == uncalibrated) return std::nullopt;
  if (options.beliefs == Beliefs::weigh)
    throw Error(
        "a belief tree is calibrated by its tables; give --belief-tables in place of "
        "--calibration");
  Calibration calibration = Calibration::read(options.calibration);
  if (!calibration.verifier.empty() && !is_same_model(calibration.verifier, options.verifier)) {
    throw Error(
        "{} was fitted to {}, and the verifier is {}; give --verifier {}, or run `assay calibrate` "
        "with this one",
        options.calibration, calibration.verifier, options.verifier, calibration.verifier);
  }
  return calibration;
}

std::string helper_model(const CheckerOptions& options) {
  if (!options.helper.empty()) return options.helper;
  if (options.extractor != "rules") return options.extractor;
  for (const std::string& model : {options.verifier, options.escalate}) {
    if (is_language_model(model, options)) return model;
  }
  throw Error(
      "--revise, --relevant-only, --search-steps and --belief-tree need a language model; give "
      "{} MODEL",
      options.helper_flag);
}

void refuse_idle_flags(const CheckerOptions& options) {
  if (options.atomic && options.extractor == "rules")
    throw Error("--atomic needs a language model; give --extractor MODEL");
  if (options.safe.search_steps > 0 && options.indexes.empty() && options.web.engine.empty())
    throw Error("--search-steps needs something to search; give --index DIR or --web ENGINE");
  if (options.unsure.first > options.unsure.second)
    throw Error("--unsure takes the lower bound first; give it as in --unsure 0.1,0.9");
  if (options.reasoning && !is_language_model(options.verifier, options) &&
      !is_language_model(options.escalate, options))
    throw Error("--reasoning needs a language model; give one as --verifier or --escalate");
}

}  // namespace

bool is_language_model(const std::string& model, const CheckerOptions& options) {
  return !model.empty() && model != "lexical" && model != "rules" &&
         Catalogue(options.checkers).entry_of(model).members.empty() &&
         is_generator(model, options.common.models.hub);
}

void refuse_lack_of_evidence() {
  throw Error(
      "there is no evidence to check against; give --against FILE_OR_FOLDER, --index DIR or "
      "--web ENGINE, or a \"context\" field in the records (--field context=NAME if it has "
      "another name)");
}

CheckerSetup::CheckerSetup(const CheckerOptions& options, VerdictCache* cache)
    : options_(&options),
      cache_(cache),
      prompts_(options.prompts),
      generators_(options.common.models, options.common.remote_options()),
      verifier_options_{options.common.models, Catalogue(options.checkers), !options.no_rules} {
  for (const std::string& file : options.files) refuse_to_overwrite(options.common.output, file);
  set_compute_threads(options.common.threads);
}

ClaimJudge CheckerSetup::judge_with_evidence() {
  const CheckerOptions& options = *options_;
  const FileList list = list_files(options.against, /*left_out=*/options.files);
  for (const std::string& file : list.files) refuse_to_overwrite(options.common.output, file);
  ClaimJudge judge{.sources = open_sources(options)};
  Documents documents = read_documents(options.against, list);
  faults_ = documents.faults;
  judge.shared = std::make_shared<Library>(std::move(documents.read));
  return judge;
}

std::unique_ptr<Checker> CheckerSetup::make_checker(const CheckerOptions& options) {
  refuse_idle_flags(options);
  if (!evidence_) evidence_ = judge_with_evidence();
  ClaimJudge judge = *evidence_;
  judge.hits = options.hits;
  judge.safe = options.safe;
  judge.excuses_stray_languages = options.excuses_stray_languages;
  add_models(options, judge);
  std::unique_ptr<Extractor> extractor = std::make_unique<RulesExtractor>();
  if (options.extractor != "rules") {
    extractor = std::make_unique<PromptedExtractor>(
        prompted(options.extractor), options.atomic ? ClaimStyle::atomic : ClaimStyle::verifiable);
  }
  return std::make_unique<Checker>(
      std::move(extractor), std::move(judge),
      waits_on_others() ? claims_for_waiting : Checker::usual_claims_at_once);
}

PromptedModel CheckerSetup::prompted(const std::string& model) {
  Generator& generator = generators_.get(model);
  if (!prompts_by_model_.contains(model)) {
    prompts_by_model_.emplace(
        model, prompts_.with_those_of(model, own_prompts_of(model, options_->common.models.hub)));
  }
  return {&generator, &prompts_by_model_.at(model)};
}

std::shared_ptr<Verifier> CheckerSetup::verifier_of(const std::string& model) {
  if (verifiers_.contains(model)) return verifiers_.at(model);
  std::shared_ptr<Verifier> verifier;
  if (is_language_model(model, *options_)) {
    const bool was_taught_to_reason =
        own_prompts_of(model, options_->common.models.hub).contains("verify-reasoning");
    verifier = std::make_shared<PromptedVerifier>(prompted(model),
                                                  options_->reasoning || was_taught_to_reason);
    verifier->entry = verifier_options_.catalogue.entry_of(model);
  } else {
    verifier = load_verifier(model, verifier_options_);
  }
  if (options_->calibration == uncalibrated) verifier->entry.calibration.reset();
  return verifiers_[model] = cache_ ? cache_->before(verifier) : verifier;
}

Verifiers CheckerSetup::make_verifiers(const CheckerOptions& options) {
  const std::map<std::string, std::string> routes = language_routes(options.verifiers_for);
  const std::optional<Calibration> calibration = given_calibration(options);
  if (calibration) verifier_of(options.verifier)->entry.calibration = calibration;
  Verifiers verifiers{verifier_of(options.verifier)};
  for (const auto& [language, model] : routes) {
    const std::shared_ptr<Verifier> verifier = verifier_of(model);
    std::vector<std::string>& known = verifier->entry.languages;
    if (!known.empty()) known.push_back(language);  // the user's word counts
    verifiers.by_language[language] = verifier;
  }
  return verifiers;
}

void CheckerSetup::add_models(const CheckerOptions& options, ClaimJudge& judge) {
  judge.verifiers = make_verifiers(options);
  if (options.beliefs != Beliefs::none) {
    BeliefOptions beliefs{.tables = options.belief_tables.empty()
                                        ? default_belief_tables()
                                        : read_belief_tables(options.belief_tables)};
    if (!options.variants.empty()) {
      beliefs.variants = prompted(options.variants);
    } else if (options.beliefs == Beliefs::weigh) {
      beliefs.variants = prompted(helper_model(options));
    }
    judge.beliefs = beliefs;
  }
  if (judge.safe.revises || judge.safe.filters || judge.safe.search_steps > 0)
    judge.safe.model = prompted(helper_model(options));
  if (!options.escalate.empty())
    judge.escalation = {verifier_of(options.escalate), options.unsure.first, options.unsure.second};
}

InputWindow CheckerSetup::window() const {
  return waits_on_others() ? window_for_waiting : InputWindow();
}

void CheckerSetup::log_usage() const {
  for (const std::string& line : generators_.usage()) log_note(line);
}

}  // namespace assay
