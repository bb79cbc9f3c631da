#include "assay/recipe/runner.h"

#include <csignal>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/log.h"
#include "assay/base/progress.h"
#include "assay/base/stopwatch.h"
#include "assay/recipe/child.h"
#include "assay/recipe/recipe_report.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr int gate_status = 1;
constexpr int some_failed_status = 3;

ChildEnd run_stage(const Stage& stage, const RunnerOptions& options) {
  CommandWords words = stage.words;
  CommandWords environment = stage.environment;
  if (stage.is_launch) {
    // So that the Python package scores with this very program.
    environment.push_back("ASSAY_PROGRAM=" + options.program.string());
    if (options.offline) environment.emplace_back("HF_HUB_OFFLINE=1");
    return run_child(find_program(words[0]).value_or(words[0]), words, environment);
  }
  const auto pass = [&](bool applies, const CommandWords& flag) {
    if (applies && stage.spare_flags.contains(flag[0]))
      words.insert(words.end(), flag.begin(), flag.end());
  };
  pass(true, {"--threads", std::to_string(options.threads)});
  pass(true, {"--resume"});
  pass(true, {"--dropped", stage.dropped()});
  pass(options.offline, {"--offline"});
  pass(options.no_cache, {"--no-cache"});
  words.insert(words.begin(), "assay");
  // A stage is reused by its command, so nothing else may give it flags.
  environment.emplace_back("ASSAY_CONFIG=none");
  return run_child(options.program, words, environment);
}

// Why it has not finished, or nothing.
std::string fault_of(const Stage& stage, int status) {
  if (status != 0 && (stage.is_launch || status != some_failed_status)) {
    const Json drops = drops_of(stage);
    if (!stage.has_folder && !fs::exists(stage.output) && !drops.empty())
      return "yields no data, since it dropped " + drops_text(drops);
    return fmt::format("failed with the status {}", status);
  }
  if (!fs::exists(stage.product)) return fmt::format("did not make {}", stage.product.string());
  return !stage.has_folder && fs::is_empty(stage.product) ? "yields no data" : "";
}

class Runner {
 public:
  Runner(const Plan& plan, const RunnerOptions& options)
      : plan_(&plan), options_(&options), ledger_(plan) {}

  RecipeOutcome run() {
    for (; done_ < plan_->stages.size() && outcome_.below_gate.empty(); ++done_) {
      const Stage& stage = plan_->stages[done_];
      const std::string heading =
          fmt::format("[{}/{}] {}", done_ + 1, plan_->stages.size(), stage.name);
      const std::string key = ledger_.key_of(stage);
      if (ledger_.is_finished(stage, key)) {
        log_note(heading + ": reused");
      } else {
        log_note(fmt::format("{}: {}", heading, stage.shown()));
        make(stage, key);
      }
      if (ledger_.entry_of(stage)["status"] == some_failed_status) {
        outcome_.some_failed = true;
        log_warning(fmt::format("some records of {} failed; delete {} to try it again", stage.name,
                                stage.output.string()));
      }
    }
    write_report();
    return std::move(outcome_);
  }

 private:
  void make(const Stage& stage, const std::string& key) {
    if (ledger_.start(stage, key)) log_note("it goes on from an earlier try");
    const Stopwatch watch;
    const ChildEnd end = run_stage(stage, *options_);
    const std::string fault = fault_of(stage, end.status);
    // A trainer may well end in good order when it is told to stop.
    const bool is_finished = fault.empty() && end.interrupted == 0;
    ledger_.end(stage, watch.seconds(), end.status, is_finished, options_->threads);
    if (is_finished) {
      log_note(fmt::format("{} took {}", stage.name, format_duration(watch.seconds())));
      return;
    }
    if (end.interrupted != 0) {
      log_note(fmt::format("stopped in the stage {}; the same command resumes", stage.name));
      std::raise(end.interrupted);
    }
    if (!stage.is_launch && end.status == gate_status) {
      outcome_.below_gate = stage.name;
      return;
    }
    write_report();
    throw Error("{}: the stage {} {}; mend that, and the same command goes on from there",
                stage.place, stage.name, fault);
  }

  void write_report() {
    outcome_.report = report_of(*plan_, ledger_, done_ - (outcome_.below_gate.empty() ? 0 : 1));
    write_atomically(plan_->folder / "report.html", report_page(outcome_.report));
  }

  const Plan* plan_;
  const RunnerOptions* options_;
  Ledger ledger_;
  RecipeOutcome outcome_;
  std::size_t done_ = 0;
};

}  // namespace

RecipeOutcome run_recipe(const Plan& plan, const RunnerOptions& options) {
  return Runner(plan, options).run();
}

}  // namespace assay
