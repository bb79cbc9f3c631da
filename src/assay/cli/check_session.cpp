#include "assay/cli/check_session.h"

#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/check/belief/tables.h"
#include "assay/check/claims/prompted_extractor.h"
#include "assay/check/claims/rules.h"
#include "assay/check/prompted_verifier.h"
#include "assay/cli/output.h"
#include "assay/io/input/record_fields.h"
#include "assay/model/generator/decoder_source.h"

namespace assay {
namespace {

using Beliefs = CheckerOptions::Beliefs;

// Servers and rollouts are kept busy only by many more claims than fill a classifier's batch.
constexpr std::size_t claims_for_waiting = 1024;
constexpr InputWindow window_for_waiting{
    .records = 512, .text_bytes = 128'000, .opens_slowly = false};

std::vector<std::unique_ptr<Source>> open_sources(const CheckerOptions& options) {
  std::vector<std::unique_ptr<Source>> sources;
  sources.reserve(options.indexes.size() + 1);
  for (const std::string& folder : options.indexes) {
    sources.push_back(std::make_unique<Index>(folder, options.search, options.common.models));
  }
  if (options.web.engine.empty()) return sources;
  if (options.common.models.hub.offline) {
    throw Error(
        "--web sends claims over the network, which --offline forbids; leave out one of them");
  }
  WebOptions web = options.web;
  web.use_cache = !options.common.no_cache;
  sources.push_back(std::make_unique<Web>(web));
  return sources;
}

bool is_language_model(const std::string& model, const CheckerOptions& options) {
  return !model.empty() && model != "lexical" && model != "rules" &&
         is_generator(model, options.common.models.hub);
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

CheckSession::CheckSession(const CheckerOptions& options)
    : options_(&options),
      inputs_(options.files, RecordKind::to_check, FieldMap(options.fields, record_roles)),
      prompts_(options.prompts),
      generators_(options.common.models, options.common.remote_options()) {
  if (options.against.empty() && options.indexes.empty() && options.web.engine.empty() &&
      inputs_.lack_evidence()) {
    throw Error(
        "there is no evidence to check against; give --against FILE_OR_FOLDER, --index DIR or "
        "--web ENGINE, or a \"context\" field in the records (--field context=NAME if it has "
        "another name)");
  }
  const FileList list = list_files(options.against, /*left_out=*/options.files);
  for (const std::string& file : options.files) refuse_to_overwrite(options.common.output, file);
  for (const std::string& file : list.files) refuse_to_overwrite(options.common.output, file);
  refuse_idle_flags(options);

  set_compute_threads(options.common.threads);
  ClaimJudge judge{.sources = open_sources(options), .safe = options.safe};
  Documents documents = read_documents(options.against, list);
  faults_ = documents.faults;
  judge.shared = Library(std::move(documents.read));
  add_models(judge);
  std::unique_ptr<Extractor> extractor = std::make_unique<RulesExtractor>();
  if (options.extractor != "rules") {
    extractor = std::make_unique<PromptedExtractor>(
        prompted(options.extractor), options.atomic ? ClaimStyle::atomic : ClaimStyle::verifiable);
  }
  waits_on_others_ = !generators_.empty() || !options.web.engine.empty();
  checker_ = std::make_unique<Checker>(
      std::move(extractor), std::move(judge),
      waits_on_others_ ? claims_for_waiting : Checker::usual_claims_at_once);
}

PromptedModel CheckSession::prompted(const std::string& model) {
  return {&generators_.get(model), &prompts_};
}

std::unique_ptr<Verifier> CheckSession::make_verifier(const std::string& model) {
  if (!is_language_model(model, *options_)) return load_verifier(model, options_->common.models);
  return std::make_unique<PromptedVerifier>(prompted(model), options_->reasoning);
}

std::string CheckSession::helper_model() const {
  if (!options_->helper.empty()) return options_->helper;
  if (options_->extractor != "rules") return options_->extractor;
  for (const std::string& model : {options_->verifier, options_->escalate}) {
    if (is_language_model(model, *options_)) return model;
  }
  throw Error(
      "--revise, --relevant-only, --search-steps and --belief-tree need a language model; give "
      "--model MODEL");
}

void CheckSession::add_models(ClaimJudge& judge) {
  const CheckerOptions& options = *options_;
  if (options.beliefs != Beliefs::none) {
    BeliefOptions beliefs{.tables = options.belief_tables.empty()
                                        ? default_belief_tables()
                                        : read_belief_tables(options.belief_tables)};
    if (!options.variants.empty()) {
      beliefs.variants = prompted(options.variants);
    } else if (options.beliefs == Beliefs::weigh) {
      beliefs.variants = prompted(helper_model());
    }
    judge.beliefs = beliefs;
  }
  if (judge.safe.revises || judge.safe.filters || judge.safe.search_steps > 0)
    judge.safe.model = prompted(helper_model());
  if (!options.escalate.empty())
    judge.escalation = {make_verifier(options.escalate), options.unsure.first,
                        options.unsure.second};
  judge.verifier = make_verifier(options.verifier);
}

void CheckSession::check_all(const std::function<void(const Record&, const Result&)>& emit) {
  using Job = InOrder<Result>::Job;
  std::size_t done = 0;
  {
    Progress progress("Checking");
    const auto show = [&](const Job& job, double share) {
      progress.update(
          job.fraction_after < 0 ? -1 : std::lerp(job.fraction_before, job.fraction_after, share),
          fmt::format("{} records done", done));
    };
    InOrder<Result> records(
        inputs_, waits_on_others_ ? window_for_waiting : InputWindow(),
        [&](const Job& job) {
          if (records.is_oldest(job)) show(job, 0);
          return checker_->check(job.record, [&](double share) {
            if (records.is_oldest(job)) show(job, share);
          });
        },
        [&](const Job& job, const Result& result) {
          emit(job.record, result);
          ++done;
          show(job, 1);
        });
    records.run();
  }
  for (const std::string& line : generators_.usage()) log_note(line);
}

}  // namespace assay
