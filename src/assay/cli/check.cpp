// `assay check`: results, and the gates on them.
#include <CLI/CLI.hpp>
#include <memory>
#include <string>

#include "assay/base/log.h"
#include "assay/check/gate.h"
#include "assay/cli/checker_flags.h"
#include "assay/cli/command.h"
#include "assay/cli/output.h"
#include "assay/io/input/record_fields.h"

namespace assay {
namespace {

constexpr const char* examples = R"(Examples:
  assay check answer.md --against docs/
  assay check answers.csv --index wiki.index --field response=Reply
  assay check answers.jsonl --format jsonl -o results.jsonl --fail-under 0.9
  assay check answers.jsonl --web serper --extractor openai:NAME --verifier openai:NAME

Exit status: 0 done, 1 below a gate, 2 bad usage or unusable input, 3 some records or sources failed.)";

struct CheckOptions : CheckerOptions {
  std::vector<std::string> fail_under;
};

ExitStatus conclude(const Summary& summary, const std::vector<Gate>& gates,
                    const ReadFaults& faults) {
  ExitStatus status = faults.any() ? ExitStatus::some_failed : ExitStatus::done;
  if (faults.any()) log_warning("of the evidence, " + faults.describe());
  warn_of_title_fallbacks(summary.title_fallbacks());
  if (summary.records() == 0) log_warning("the input holds no records");
  if (const std::size_t failed = summary.records(Status::failed); failed > 0) {
    log_warning(
        fmt::format("{} of {} records failed; their results say why", failed, summary.records()));
    status = ExitStatus::some_failed;
  }
  for (const Gate& gate : gates) {
    if (const auto failure = gate.failure(summary)) {
      log_error("the gate fails: " + *failure);
      status = ExitStatus::below_gate;
    }
  }
  return status;
}

ExitStatus run_check(const CheckOptions& options) {
  const std::vector<Gate> gates(options.fail_under.begin(), options.fail_under.end());
  CheckSession session(options);
  Output output(options.common.output);
  const TextStyle style = output.style();
  const bool as_jsonl = options.common.format() == OutputFormat::jsonl;
  Summary summary;
  session.check_all([&](const Record&, const Result& result) {
    output.write(as_jsonl ? jsonl_line(result) : text_report(result, style));
    summary.add(result);
  });
  if (!as_jsonl) output.write(text_summary(summary, style));
  return conclude(summary, gates, session.faults());
}

}  // namespace

void add_check_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command = *app.add_subcommand("check", "Split text into claims and verify each");
  add_footer(command, examples);

  command
      .add_option("FILE", options->files,
                  "Records (JSON Lines, JSON, CSV, TSV, Parquet), a document (text, Markdown, "
                  "HTML, PDF, DOCX), or - for "
                  "standard input")
      ->required()
      ->type_name("");
  add_field_flag(command, options->fields, record_roles);
  add_evidence_flags(command, *options);
  add_verifier_flags(command, *options);
  add_pipeline_flags(command, *options);
  command
      .add_option("--fail-under", options->fail_under,
                  "Exit with 1 if a metric is below X: faithful (the default), precision, answered "
                  "or citations; repeatable")
      ->allow_extra_args(false)
      ->type_name("[METRIC=]X");
  add_common_flags(command, options->common);

  command.callback([options, &status] { status = run_check(*options); });
}

}  // namespace assay
