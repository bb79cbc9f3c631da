// `assay fit-beliefs`: the tables of a belief tree, from labelled claims.
#include <CLI/CLI.hpp>

#include "assay/base/log.h"
#include "assay/check/belief/tables.h"
#include "assay/cli/check_session.h"
#include "assay/cli/checker_flags.h"
#include "assay/cli/command.h"
#include "assay/cli/output.h"
#include "assay/io/input/labels.h"

namespace assay {
namespace {

constexpr const char* fit_beliefs_examples = R"(Example:
  assay fit-beliefs labelled.jsonl --variants openai:qwen3 -o tables.json
  assay check answers.jsonl --belief-tree --variants openai:qwen3 --belief-tables tables.json)";

// Nothing if the claim had no evidence to score.
std::optional<LabelledTree> tree_of(const Record& record, const Result& result) {
  if (result.status == Status::failed) throw Error("{}", result.error);
  if (!record.whole_claim)
    throw Error("{}: a label must be that of one claim; put the text in \"claim\"", record.place);
  const bool is_true = is_labelled_true(record);
  if (result.claims.empty()) return std::nullopt;
  const auto& tree = result.claims.front().belief_tree;
  return tree ? std::optional(LabelledTree{*tree, is_true}) : std::nullopt;
}

ExitStatus run_fit(const CheckerOptions& options) {
  CheckSession session(options);
  std::vector<LabelledTree> trees;
  std::size_t failed = 0;
  std::size_t unscored = 0;
  session.check_all([&](const Record& record, const Result& result) {
    try {
      auto tree = tree_of(record, result);
      if (tree) trees.push_back(std::move(*tree));
      if (!tree) ++unscored;
    } catch (const Error& error) {
      log_warning(error.what());
      ++failed;
    }
  });
  const auto true_claims =
      static_cast<std::size_t>(std::ranges::count_if(trees, &LabelledTree::is_true));
  const std::string counts =
      fmt::format("{} true and {} false claims; {} had no tree and {} failed", true_claims,
                  trees.size() - true_claims, unscored, failed);
  if (true_claims == 0 || true_claims == trees.size())
    throw Error("there are {}; give claims of both kinds, with their evidence", counts);
  write_whole(options.common.output, belief_tables_as_json(fit_belief_tables(trees)));
  log_note("fitted to " + counts);
  if (session.faults().any()) log_warning("of the evidence, " + session.faults().describe());
  return failed > 0 || session.faults().any() ? ExitStatus::some_failed : ExitStatus::done;
}

}  // namespace

void add_fit_beliefs_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<CheckerOptions>();
  options->beliefs = CheckerOptions::Beliefs::fit;
  CLI::App& command =
      *app.add_subcommand("fit-beliefs", "Fit the tables of --belief-tree to labelled claims");
  add_footer(command, fit_beliefs_examples);
  command.add_option("FILE", options->files, "Records with a claim, its evidence and a label")
      ->required()
      ->type_name("");
  add_field_flag(command, options->fields, record_roles);
  add_evidence_flags(command, *options);
  add_verifier_flags(command, *options);
  add_variants_flag(command, *options);
  add_common_flags(command, options->common);
  command.callback([options, &status] { status = run_fit(*options); });
}

}  // namespace assay
