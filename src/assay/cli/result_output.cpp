#include "assay/cli/result_output.h"

#include <algorithm>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/eval/stored_lines.h"
#include "assay/report/stored_results.h"

namespace assay {
namespace {

// An application that has stopped answering says nothing false.
void warn_of_silence(const Summary& summary, const std::vector<Gate>& gates) {
  constexpr double usually_answered = 0.8;
  if (gates.empty() || std::ranges::any_of(gates, &Gate::counts_silence) ||
      summary.answered().value_or(1) >= usually_answered)
    return;
  log_warning(fmt::format(
      "{} of {} records state no claim, and no gate counts those; add --fail-under answered=X",
      summary.records(Status::no_claims) + summary.records(Status::abstained), summary.records()));
}

}  // namespace

std::vector<OutputFormat> result_formats() {
  return {OutputFormat::text, OutputFormat::jsonl, OutputFormat::html, OutputFormat::csv,
          OutputFormat::junit};
}

ResultOutput::ResultOutput(const GateOptions& gates, const CommonOptions& common)
    : common_(&common),
      gates_(gates.fail_under.begin(), gates.fail_under.end()),
      fails_on_new_(gates.fails_on_new) {
  if (gates.baseline.empty()) return;
  refuse_to_overwrite(common.output, gates.baseline);
  Baseline baseline;
  for_each_whole(gates.baseline,
                 [&](const Row& row) { baseline.add(result_from(row.fields, row.place)); });
  baseline_ = std::move(baseline);
}

void ResultOutput::start(const std::vector<std::string>& files) {
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const std::filesystem::path file : files)
    names.push_back(file == "-" ? "stdin" : file.filename());
  output_ = std::make_unique<Output>(common_->output);
  writer_ =
      make_writer(common_->format(), {first_few(names), output_->style(), common_->output != "-"});
  output_->write(writer_->start());
}

void ResultOutput::add(Result result) {
  if (baseline_) baseline_->compare(result);
  summary_.add(result);
  // The text report has colours of its own, and has made the rest harmless.
  const std::string bytes = writer_->add(result);
  if (common_->format() == OutputFormat::text) {
    output_->write(bytes);
  } else {
    output_->write_untrusted(bytes);
  }
}

ExitStatus ResultOutput::finish() {
  output_->write(writer_->finish(summary_));
  ExitStatus status = ExitStatus::done;
  warn_of_title_fallbacks(summary_.title_fallbacks());
  if (summary_.records() == 0) log_warning("the input holds no records");
  if (const std::size_t gone = baseline_ ? baseline_->left_over() : 0; gone > 0)
    log_warning(fmt::format("this run lacks {} of the baseline", count_of(gone, "record")));
  if (const std::size_t failed = summary_.records(Status::failed); failed > 0) {
    log_warning(
        fmt::format("{} of {} records failed; their results say why", failed, summary_.records()));
    status = ExitStatus::some_failed;
  }
  warn_of_silence(summary_, gates_);
  for (const Gate& gate : gates_) {
    if (const auto failure = gate.failure(summary_)) {
      log_error("the gate fails: " + *failure);
      status = ExitStatus::below_gate;
    }
  }
  if (const std::size_t newly = summary_.records(Change::newly_fails); newly > 0 && fails_on_new_) {
    log_error(fmt::format("the gate fails: {} newly failing", count_of(newly, "record")));
    status = ExitStatus::below_gate;
  }
  return status;
}

}  // namespace assay
