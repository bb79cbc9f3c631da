// `assay check`: results, and the gates on them.
#include <CLI/CLI.hpp>
#include <memory>
#include <string>

#include "assay/base/log.h"
#include "assay/cli/check_session.h"
#include "assay/cli/checker_flags.h"
#include "assay/cli/command.h"
#include "assay/cli/result_output.h"
#include "assay/io/input/record_fields.h"

namespace assay {
namespace {

constexpr const char* check_examples = R"(Examples:
  assay check answer.md --against docs/
  assay check answers.csv --index wiki.index --field response=Reply
  assay check answers.jsonl --format jsonl -o results.jsonl --fail-under 0.9
  assay check answers.jsonl --baseline results.jsonl -o report.html
  assay check answers.jsonl --web serper --extractor openai:NAME --verifier openai:NAME

Exit status: 0 done, 1 below a gate, 2 bad usage or unusable input, 3 some records or sources failed.)";

struct CheckOptions : CheckerOptions {
  GateOptions gates;
};

ExitStatus run_check(const CheckOptions& options) {
  ResultOutput output(options.gates, options.common);
  CheckSession session(options);
  output.start(options.files);
  session.check_all([&](const Record&, const Result& result) { output.add(result); });
  const ReadFaults& faults = session.faults();
  if (faults.any()) log_warning("of the evidence, " + faults.describe());
  const ExitStatus status = output.finish();
  return status == ExitStatus::done && faults.any() ? ExitStatus::some_failed : status;
}

}  // namespace

void add_check_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command = *app.add_subcommand("check", "Split text into claims and verify each");
  add_footer(command, check_examples);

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
  add_claim_flags(command, *options);
  add_verdict_flags(command, *options);
  add_gate_flags(command, options->gates);
  options->common.formats = result_formats();
  add_common_flags(command, options->common);

  command.callback([options, &status] { status = run_check(*options); });
}

}  // namespace assay
