#include "assay/cli/check_run.h"

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/check/checker.h"
#include "assay/check/claims/rules.h"
#include "assay/check/gate.h"
#include "assay/cli/inputs.h"
#include "assay/cli/output.h"
#include "assay/io/input/documents.h"

namespace assay {
namespace {

std::vector<std::unique_ptr<Source>> open_sources(const CheckOptions& options) {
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

}  // namespace

ExitStatus run_check(const CheckOptions& options) {
  // Whatever can be refused quickly comes before the model, which may need a download.
  const std::vector<Gate> gates(options.fail_under.begin(), options.fail_under.end());
  const CommonOptions& common = options.common;
  Inputs inputs(options.files, RecordKind::to_check, FieldMap(options.fields, record_roles));
  if (options.against.empty() && options.indexes.empty() && options.web.engine.empty() &&
      inputs.lack_evidence()) {
    throw Error(
        "there is no evidence to check against; give --against FILE_OR_FOLDER, --index DIR or "
        "--web "
        "ENGINE, or a \"context\" field in the records (--field context=NAME if it has another "
        "name)");
  }
  const FileList list = list_files(options.against, /*left_out=*/options.files);
  for (const std::string& file : options.files) refuse_to_overwrite(common.output, file);
  for (const std::string& file : list.files) refuse_to_overwrite(common.output, file);

  set_compute_threads(common.threads);
  auto sources = open_sources(options);
  Documents documents = read_documents(options.against, list);
  auto verifier = load_verifier({options.verifier, common.models});
  const Checker checker(std::make_unique<RulesExtractor>(), std::move(verifier),
                        Library(std::move(documents.read)), std::move(sources));
  Output output(common.output);
  const Summary summary =
      check_all(inputs, checker, output, common.format() == OutputFormat::jsonl);
  return conclude(summary, gates, documents.faults);
}

}  // namespace assay
