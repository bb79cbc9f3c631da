// `assay report`: stored results in another format.
#include <CLI/CLI.hpp>

#include "assay/base/error.h"
#include "assay/cli/flags.h"
#include "assay/cli/result_output.h"
#include "assay/eval/stored_lines.h"
#include "assay/report/evaluation_report.h"
#include "assay/report/stored_results.h"

namespace assay {
namespace {

constexpr const char* report_examples = R"(Examples:
  assay report results.jsonl -o report.html
  assay report results.jsonl --baseline last-week.jsonl
  assay report evaluation.jsonl -o evaluation.html)";

struct ReportOptions {
  std::vector<std::string> files;
  GateOptions gates;
  CommonOptions common{.formats = result_formats()};
};

ExitStatus report_evaluation(const ReportOptions& options) {
  const std::string& file = options.files.front();
  const OutputFormat format = options.common.format();
  if (options.files.size() > 1 || format == OutputFormat::junit ||
      !options.gates.baseline.empty() || !options.gates.fail_under.empty()) {
    throw Error(
        "{} is an evaluation; give it alone, as text, jsonl, html or csv, and compare with `assay "
        "eval --baseline`",
        file);
  }
  const StoredEvaluation stored = read_evaluation(file);
  try {
    const std::string report = evaluation_report(stored.evaluation.items, stored.summary, format);
    write_whole(options.common.output, report);
  } catch (const Json::exception&) {
    throw Error("{} is damaged; run `assay eval` again", file);
  }
  return stored.summary.value("failed", Json(0)) == 0 ? ExitStatus::done : ExitStatus::some_failed;
}

Result result_or_failure(const Row& row) {
  try {
    if (row.error) throw Error("{}: {}", row.place, *row.error);
    return result_from(row.fields, row.place);
  } catch (const Error& error) {
    return {.id = row.place, .status = Status::failed, .error = error.what()};
  }
}

ExitStatus run_report(const ReportOptions& options) {
  for (const std::string& file : options.files) refuse_to_overwrite(options.common.output, file);
  if (holds_evaluation(options.files.front())) return report_evaluation(options);
  ResultOutput output(options.gates, options.common);
  bool has_started = false;
  for (const std::string& file : options.files) {
    for_each_stored(file, [&](const Row& row) {
      // A file of another kind is refused before the output is touched.
      if (!has_started && !row.error && !is_result(row.fields)) result_from(row.fields, row.place);
      if (!std::exchange(has_started, true)) output.start(options.files);
      output.add(result_or_failure(row));
    });
  }
  if (!has_started) output.start(options.files);
  return output.finish();
}

}  // namespace

void add_report_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<ReportOptions>();
  CLI::App& command =
      *app.add_subcommand("report", "Show stored results as text, HTML, CSV or JUnit");
  add_footer(command, report_examples);
  command.add_option("FILE", options->files, "JSON Lines from `assay check` or `assay eval`, or -")
      ->required()
      ->type_name("");
  add_gate_flags(command, options->gates);
  add_common_flags(command, options->common);
  command.callback([options, &status] { status = run_report(*options); });
}

}  // namespace assay
