#include "assay/cli/checker_flags.h"

#include <CLI/CLI.hpp>

#include "assay/cli/choice_flag.h"

namespace assay {

void add_evidence_flags(CLI::App& command, CheckerOptions& options) {
  add_list(command, "--against", options.against, "PATH",
           "A document, a corpus or a folder, as evidence for every record");
  add_list(command, "--index", options.indexes, "DIR", "An index to search for each claim");
  add_search_flags(command, options.search);
  for (const char* flag : {"--dense", "--no-dense", "--rerank", "--reranker"})
    command.get_option(flag)->needs("--index");

  command
      .add_option("--web", options.web.engine,
                  "Send each claim to this search service. Serper's key is SERPER_API_KEY")
      ->check(CLI::IsMember({"serper", "searxng"}))
      ->type_name("");
  command
      .add_option("--web-url", options.web.url,
                  "Its address. Default: SEARXNG_URL, or SERPER_URL, or Serper's own")
      ->needs("--web")
      ->type_name("URL");
  command
      .add_option("--web-rate", options.web.rate,
                  "Queries a second. Default: 50 for Serper, 20 for SearXNG")
      ->check(CLI::Range(0.001, 1e6).description(""))
      ->needs("--web")
      ->type_name("X");
  command.add_option("--web-concurrency", options.web.in_flight, "Queries in flight. Default: 16")
      ->check(CLI::Range(1, 256).description(""))
      ->needs("--web")
      ->type_name("N");
}

void add_verifier_flags(CLI::App& command, CheckerOptions& options) {
  command
      .add_option("--verifier", options.verifier,
                  std::string("A checker that `assay models` lists, another NLI classifier, a "
                              "language model, or `lexical` for word overlap. Default: ") +
                      default_verifier)
      ->type_name("MODEL");
  add_choice<std::string>(command, "--mode", options.verifier,
                          {{"fast", "assay/checker-fast"},
                           {"balanced", default_verifier},
                           {"thorough", "assay/checker-thorough"}},
                          "Which of assay's own checkers is the verifier. Default: balanced")
      ->excludes("--verifier");
  command.add_flag("--reasoning", options.reasoning,
                   "A language model reasons before each verdict");
  add_checkers_flag(command, options.checkers);
  command.add_flag("--no-rules", options.no_rules,
                   "Leave figures and negation to the classifier alone");
  add_model_flags(command, options);
}

void add_variants_flag(CLI::App& command, CheckerOptions& options) {
  command
      .add_option("--variants", options.variants,
                  "The language model that writes a belief tree's statements")
      ->type_name("MODEL");
}

void add_checkers_flag(CLI::App& command, std::vector<std::string>& files) {
  add_list(command, "--checkers", files, "FILE", "Your own entries for checker models")
      ->envname("ASSAY_CHECKERS");
}

void add_model_flags(CLI::App& command, CheckerOptions& options) {
  add_list(command, "--prompt", options.prompts, "NAME=FILE",
           "Replace one of those that `assay prompts` lists");
  add_compute_flags(command, options.common);
  add_remote_flags(command, options.common);
}

void add_claim_flags(CLI::App& command, CheckerOptions& options) {
  command
      .add_option("--extractor", options.extractor,
                  "A language model that finds the claims. Default: rules")
      ->type_name("MODEL");
  command.add_flag("--atomic", options.atomic,
                   "It lists each sentence's smallest facts, as FActScore does");
  command
      .add_option(options.helper_flag, options.helper,
                  "The language model for the next three, and for belief trees. Default: the "
                  "extractor, else the "
                  "verifier, else that of --escalate")
      ->type_name("MODEL");
  command.add_flag("--revise", options.safe.revises, "Rewrite each claim to stand alone");
  command.add_flag("--relevant-only", options.safe.filters,
                   "Set aside claims that are off the question");
  command
      .add_option("--search-steps", options.safe.search_steps,
                  "Search with up to N queries that the model writes, and not with the claim")
      ->check(CLI::Range(1, 20).description(""))
      ->type_name("N");
}

void add_verdict_flags(CLI::App& command, CheckerOptions& options) {
  add_list(command, "--verifier-for", options.verifiers_for, "LANG=MODEL",
           "The verifier for a language such as de, or for `other`");
  command
      .add_option("--calibration", options.calibration,
                  "From `assay calibrate`, or `none` for the verifier's own scores. Default: that "
                  "of its entry")
      ->type_name("FILE");
  command.add_flag_callback(
      "--belief-tree", [&options] { options.beliefs = CheckerOptions::Beliefs::weigh; },
      "Weigh each claim together with its parts and variants");
  command
      .add_option("--belief-tables", options.belief_tables,
                  "From `assay fit-beliefs`. Default: those of the default verifier")
      ->needs("--belief-tree")
      ->type_name("FILE");
  add_variants_flag(command, options);
  command.get_option("--variants")->needs("--belief-tree");
  command
      .add_option("--escalate", options.escalate,
                  "A larger verifier, for the claims that the first is unsure of")
      ->type_name("MODEL");
  command
      .add_option("--unsure", options.unsure,
                  fmt::format("The raw support that counts as unsure. Default: {},{}",
                              options.unsure.first, options.unsure.second))
      ->delimiter(',')
      ->check(CLI::Range(0.0, 1.0).description(""))
      ->needs("--escalate")
      ->type_name("LOW,HIGH");
}

}  // namespace assay
