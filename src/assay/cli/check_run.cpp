#include "assay/cli/check_run.h"

#include <filesystem>

#include "assay/base/cpus.h"
#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/check/checker.h"
#include "assay/check/claims/rules.h"
#include "assay/check/gate.h"
#include "assay/cli/inputs.h"
#include "assay/cli/output.h"
#include "assay/io/documents.h"

namespace assay {
namespace {

void refuse_to_overwrite(const std::string& output, const std::string& input) {
  std::error_code no_such_file;
  if (std::filesystem::is_regular_file(output, no_such_file) &&
      std::filesystem::equivalent(output, input == "-" ? "/dev/stdin" : input, no_such_file)) {
    throw Error("-o {} would overwrite an input; choose another name", output);
  }
}

Summary check_all(Inputs& inputs, const Checker& checker, Output& output, bool as_jsonl) {
  const TextStyle style = output.style();
  Summary summary;
  Progress progress("Checking");
  double before = 0;
  for (auto group = inputs.next_group(); !group.empty(); group = inputs.next_group()) {
    const double after = inputs.fraction_taken();
    const auto show = [&](double share) {
      progress.update(after < 0 ? -1 : before + share * (after - before),
                      fmt::format("{} records done", summary.records()));
    };
    show(0);
    for (const Result& result : checker.check(group, show)) {
      output.write(as_jsonl ? jsonl_line(result) : text_report(result, style));
      summary.add(result);
    }
    before = after;
  }
  if (!as_jsonl) output.write(text_summary(summary, style));
  return summary;
}

ExitStatus conclude(const Summary& summary, const std::vector<Gate>& gates,
                    std::size_t failed_sources) {
  ExitStatus status = failed_sources > 0 ? ExitStatus::some_failed : ExitStatus::done;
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

}  // namespace

ExitStatus run_check(const CheckOptions& options) {
  // Whatever can be refused quickly comes before the model, which may need a download.
  const std::vector<Gate> gates(options.fail_under.begin(), options.fail_under.end());
  Inputs inputs(options.files);
  if (options.against.empty() && inputs.lack_evidence()) {
    throw Error(
        "there is no evidence to check against; give --against FILE_OR_FOLDER, or a \"context\" "
        "or \"evidence\" field in the records");
  }
  Documents documents = read_documents(options.against, /*left_out=*/options.files);
  for (const std::string& file : options.files) refuse_to_overwrite(options.output, file);
  for (const Document& document : documents.read)
    refuse_to_overwrite(options.output, document.source);

  set_compute_threads(options.threads > 0 ? options.threads : available_cpus());
  auto verifier = load_verifier(options.verifier);
  const Checker checker(std::make_unique<RulesExtractor>(), std::move(verifier),
                        Library(std::move(documents.read)));
  Output output(options.output);
  const bool as_jsonl =
      options.format.empty() ? options.output.ends_with(".jsonl") : options.format == "jsonl";
  return conclude(check_all(inputs, checker, output, as_jsonl), gates, documents.failed);
}

}  // namespace assay
