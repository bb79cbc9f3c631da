#include "assay/cli/eval_run.h"

#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/base/stopwatch.h"
#include "assay/cli/item_maker.h"
#include "assay/cli/output.h"
#include "assay/eval/stored_lines.h"
#include "assay/report/evaluation_report.h"
#include "assay/report/json_values.h"

namespace assay {
namespace {

constexpr std::size_t failures_named = 3;

struct Made {
  Json item;
  bool is_resumed = false;
};

Task<Made> resume_or_make(const ItemMaker& maker, Journal& journal, const Record& record) {
  const std::string key = journal_key(record);
  if (std::optional<Json> item = journal.take(key)) co_return Made{std::move(*item), true};
  Json item = co_await maker.item_of(record);
  if (!has_failed(item)) journal.add(key, item);
  co_return Made{std::move(item)};
}

std::string subject_of(const EvalOptions& options) {
  if (!options.results.empty()) return options.results;
  if (options.has_labels()) return options.verifier;
  return options.model.empty() ? first_few(options.files) : options.model;
}

Json settings_shown(const EvalOptions& options, const std::vector<Json>& items) {
  Json settings = Json::object();
  const auto show = [&](const char* name, const std::string& value, bool applies = true) {
    if (applies && !value.empty()) settings[name] = value;
  };
  show("data", first_few(options.files), subject_of(options) != first_few(options.files));
  show("verifier", options.verifier, options.task == "longform" && options.results.empty());
  show("calibration", options.calibration);
  show("reference", options.reference);
  show("judge", options.judge.empty() ? "rules" : options.judge, !options.checks());
  std::set<std::string> gradings;
  for (const Json& item : items) gradings.insert(item.value("grading", ""));
  gradings.erase("");
  show("grading", fmt::format("{}", fmt::join(gradings, " and ")));
  return settings;
}

// Loading is not timed.
Json speed_of(double seconds, double records, double claims) {
  const auto rounded = [](double value) { return std::round(value * 100) / 100; };
  return {{"seconds", rounded(seconds)},
          {"records_per_second", rounded(records / seconds)},
          {"claims_per_second", rounded(claims / seconds)}};
}

// The run that the options ask for, with the baseline in the place of what is measured.
EvalOptions baseline_options(EvalOptions options) {
  const std::string baseline = std::exchange(options.baseline, "");
  options.settings.insert(options.settings.end(), {"--baseline", stamped(baseline)});
  options.results.clear();
  if (options.has_labels()) {
    (names_file(baseline) ? options.results : options.verifier) = baseline;
    if (options.calibration != uncalibrated) options.calibration.clear();
  } else if (names_file(baseline)) {
    options.files = {baseline};
    options.model.clear();
  } else {
    options.model = baseline;
  }
  if (std::ranges::count(options.files, "-") > 0)
    throw Error(
        "--baseline {} needs the records again, and standard input is read once; give a file",
        baseline);
  return options;
}

FinishedRun baseline_of(const EvalOptions& options) {
  if (!holds_evaluation(options.baseline)) return evaluate(baseline_options(options));
  Evaluation stored = read_evaluation(options.baseline).evaluation;
  if (stored.task != options.task) {
    throw Error("--baseline {} is from `assay eval {}`; give one from `assay eval {}`",
                options.baseline, stored.task, options.task);
  }
  return {std::move(stored)};
}

}  // namespace

FinishedRun evaluate(const EvalOptions& options) {
  Inputs inputs(options.files, options.model.empty() ? RecordKind::to_check : RecordKind::query,
                FieldMap(options.fields, eval_roles));
  const ItemMaker maker(options, inputs);
  FinishedRun run{{options.task, subject_of(options)},
                  maker.setup().faults().any(),
                  std::make_unique<Journal>(
                      options.settings, !options.common.no_cache && maker.setup().has_models())};
  if (run.sources_failed) log_warning("of the evidence, " + maker.setup().faults().describe());

  using Job = InOrder<Made>::Job;
  std::vector<Json>& items = run.evaluation.items;
  std::size_t resumed = 0;
  std::size_t claims = 0;
  const Stopwatch watch;
  {
    Progress progress("Evaluating");
    const auto emit = [&](const Job& job, const Made& made) {
      items.push_back(made.item);
      if (made.is_resumed) {
        ++resumed;
        return;
      }
      claims += made.item.contains("claims") ? made.item.at("claims").size() : 0;
      progress.update(job.fraction_after, fmt::format("{} records done", items.size()));
    };
    const auto work = [&](const Job& job) {
      return resume_or_make(maker, *run.journal, job.record);
    };
    InOrder<Made>(inputs, maker.setup().window(), work, emit).run();
  }
  if (options.has_labels() && claims > 0 && options.results.empty()) {
    run.evaluation.speed = speed_of(watch.seconds(), static_cast<double>(items.size() - resumed),
                                    static_cast<double>(claims));
  }
  maker.setup().log_usage();
  if (resumed > 0)
    log_note(fmt::format("resumed: an earlier run had done {}", count_of(resumed, "record")));
  if (std::ranges::all_of(items, has_failed)) {
    run.journal->remove();
    if (items.empty()) throw Error("{} holds no records; give some", first_few(options.files));
    throw Error("all {} failed, the first with: {}", count_of(items.size(), "record"),
                as_text(field(items[0], "error")));
  }
  run.evaluation.settings = settings_shown(options, items);
  return run;
}

ExitStatus status_of(const FinishedRun& run) {
  std::size_t failed = 0;
  for (const Json& item : run.evaluation.items) {
    if (has_failed(item) && ++failed <= failures_named) log_warning(as_text(field(item, "error")));
  }
  if (failed > 0) {
    log_warning(fmt::format("{}: {} of {} records failed, and no figure counts them",
                            run.evaluation.name, failed, run.evaluation.items.size()));
  }
  return failed > 0 || run.sources_failed ? ExitStatus::some_failed : ExitStatus::done;
}

ExitStatus run_eval(const EvalOptions& options) {
  const CommonOptions& common = options.common;
  for (const std::string& file :
       {options.baseline, options.results, options.reference, options.calibration})
    refuse_to_overwrite(common.output, file);
  require_writable(common.output);
  std::optional<FinishedRun> baseline;
  if (!options.baseline.empty()) baseline = baseline_of(options);
  const FinishedRun run = evaluate(options);

  SummaryOptions summary_options = options.summary;
  summary_options.seed = common.seed;
  Json summary;
  try {
    summary =
        summary_of(run.evaluation, baseline ? &baseline->evaluation : nullptr, summary_options);
  } catch (const Json::exception&) {
    if (!baseline) throw;
    throw Error("--baseline {} is damaged; run `assay eval` again to make it", options.baseline);
  }
  const std::vector<Json>& items = run.evaluation.items;
  write_whole(common.output, evaluation_report(items, summary, common.format()));
  if (common.output != "-" && common.format() != OutputFormat::text)
    std::fputs(evaluation_report(items, summary, OutputFormat::text).c_str(), stderr);
  run.journal->remove();
  if (baseline && baseline->journal) baseline->journal->remove();

  for (const Json& note : summary.at("notes")) log_warning(note.get<std::string>());
  const ExitStatus of_baseline = baseline ? status_of(*baseline) : ExitStatus::done;
  return status_of(run) == ExitStatus::done ? of_baseline : ExitStatus::some_failed;
}

}  // namespace assay
