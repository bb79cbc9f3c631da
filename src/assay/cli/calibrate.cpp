// `assay calibrate`: probabilities and a threshold, from labelled claims or responses.
#include <CLI/CLI.hpp>

#include "assay/base/log.h"
#include "assay/check/raw_score.h"
#include "assay/cli/checker_flags.h"
#include "assay/cli/eval_run.h"
#include "assay/cli/output.h"
#include "assay/eval/fit.h"

namespace assay {
namespace {

constexpr const char* calibrate_examples = R"(Examples:
  assay calibrate labelled.jsonl -o calibration.json
  assay calibrate labelled.csv --false-alarms 0.05 -o calibration.json
  assay check answers.jsonl --calibration calibration.json)";

constexpr std::ptrdiff_t few_labels = 30;

struct CalibrateOptions : EvalOptions {
  bool keeps_prior = false;
  std::optional<double> false_alarms;
};

// The raw score of each record's weakest claim. A record without claims has none.
std::vector<Scored> scores_of(const std::vector<Json>& items, bool of_single_claims) {
  std::vector<Scored> scores;
  for (const Json& item : items) {
    if (has_failed(item) || item.at("support").is_null() ||
        item.at("is_one_claim") != of_single_claims)
      continue;
    Scored scored = scored_of(item);
    if (item.contains("claims")) scored.support = 1;
    for (const Json& claim : item.value("claims", Json::array())) {
      const double own = raw_score(claim.at("support"), claim.at("verdict") == "contradicted");
      scored.support = std::min(scored.support, claim.value("raw_support", own));
    }
    scores.push_back(scored);
  }
  return scores;
}

std::string figures_of(const std::vector<Scored>& scores, bool keeps_prior) {
  const Detection detection(scores);
  const Confusion confusion = detection.confusion();
  return fmt::format("balanced accuracy {:.1f}%, {:.1f}% caught, {:.1f}% false alarms, ECE {:.3f}",
                     100 * confusion.balanced_accuracy().value_or(0),
                     100 * confusion.recall().value_or(0),
                     100 * confusion.false_alarm_rate().value_or(0),
                     (keeps_prior ? detection : detection.balanced()).ece().value_or(0));
}

std::optional<Scale> fitted(const std::vector<Scored>& scores, const CalibrateOptions& options,
                            const char* noun) {
  if (scores.empty()) return std::nullopt;
  const FitOptions fit{options.keeps_prior ? std::nullopt : std::optional(0.5),
                       options.false_alarms};
  Scale scale;
  try {
    scale = fit_scale(scores, fit);
  } catch (const Error& error) {
    throw Error("{}, of the {}s: {}", first_few(options.files), noun, error.what());
  }
  const auto of_true = std::ranges::count_if(scores, &Scored::is_true);
  const auto of_false = std::ssize(scores) - of_true;
  log_note(fmt::format("fitted to {} supported and {} unsupported {}s", of_true, of_false, noun));
  log_note("uncalibrated:    " + figures_of(scores, options.keeps_prior));
  if (const std::vector<Scored> held_out = cross_validated(scores, fit); !held_out.empty())
    log_note("cross-validated: " + figures_of(held_out, options.keeps_prior));
  if (std::min(of_true, of_false) < few_labels)
    log_warning(
        fmt::format("with fewer than {} of a class the fit is rough; label more", few_labels));
  return scale;
}

ExitStatus run_calibrate(const CalibrateOptions& options) {
  refuse_to_overwrite(options.common.output, options.results);
  require_writable(options.common.output);
  const FinishedRun run = evaluate(options);
  const ExitStatus status = status_of(run);
  const std::vector<Json>& items = run.evaluation.items;
  const auto without_claims = std::ranges::count_if(
      items, [](const Json& item) { return !has_failed(item) && item.at("support").is_null(); });
  if (without_claims > 0)
    log_warning(count_of(without_claims, "record") + " had no claims, and no score to fit");
  const Calibration calibration{options.results.empty() ? options.verifier : "",
                                fitted(scores_of(items, true), options, "claim"),
                                fitted(scores_of(items, false), options, "response")};
  if (!calibration.claim && !calibration.response)
    throw Error("{} has no claims to fit to; give some", first_few(options.files));
  const int indent = options.common.format() == OutputFormat::jsonl ? -1 : 2;
  write_whole(
      options.common.output,
      calibration.to_json().dump(indent, ' ', false, Json::error_handler_t::replace) + "\n");
  run.journal->remove();
  return status;
}

}  // namespace

void add_calibrate_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<CalibrateOptions>();
  options->task = "verifier";
  options->calibration = uncalibrated;
  CLI::App& command =
      *app.add_subcommand("calibrate", "Fit probabilities and a threshold to your labels");
  add_footer(command, calibrate_examples);
  command
      .add_option("FILE", options->files,
                  "Records with a claim or a response, its evidence and a label")
      ->required()
      ->type_name("");
  add_field_flag(command, options->fields, eval_roles);
  command
      .add_option("--false-alarms", options->false_alarms,
                  "Set the threshold to flag at most this share of the true texts, such as 0.05")
      ->check(CLI::Range(0.0, 0.999).description(""))
      ->type_name("X");
  command.add_flag("--keep-prior", options->keeps_prior,
                   "Take true texts to be as common as among these labels. Default: one in two");
  command
      .add_option("--results", options->results,
                  "Take the scores from this output of `assay check`")
      ->type_name("FILE");
  add_evidence_flags(command, *options);
  add_verifier_flags(command, *options);
  add_claim_flags(command, *options);
  add_common_flags(command, options->common);
  command.callback([options, &command, &status] {
    options->settings = settings_of(command);
    status = run_calibrate(*options);
  });
}

}  // namespace assay
