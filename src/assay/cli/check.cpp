// The flags of `assay check`.
#include <CLI/CLI.hpp>
#include <memory>
#include <string>

#include "assay/cli/check_run.h"
#include "assay/cli/flags.h"
#include "assay/io/input/record_fields.h"

namespace assay {
namespace {

constexpr const char* examples = R"(Examples:
  assay check answer.md --against docs/
  assay check answers.csv --index wiki.index --field response=Reply
  assay check answers.jsonl --format jsonl -o results.jsonl --fail-under 0.9

Exit status: 0 done, 1 below a gate, 2 bad usage or unusable input, 3 some records or sources failed.)";

void add_evidence_flags(CLI::App& command, CheckOptions& options) {
  command
      .add_option("--against", options.against,
                  "A document, a corpus or a folder, as evidence for every record; repeatable")
      ->allow_extra_args(false)
      ->type_name("PATH");
  command.add_option("--index", options.indexes, "An index to search for each claim; repeatable")
      ->allow_extra_args(false)
      ->type_name("DIR");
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
  command
      .add_option("--verifier", options->verifier,
                  std::string("An NLI model's Hugging Face id or folder, or `lexical` for word "
                              "overlap. Default: ") +
                      default_verifier)
      ->type_name("MODEL");
  command.add_option("--extractor", "How claims are found")
      ->check(CLI::IsMember({"rules"}))
      ->type_name("");
  command
      .add_option("--fail-under", options->fail_under,
                  "Exit with 1 if a metric is below X: faithful (the default), precision, answered "
                  "or citations; repeatable")
      ->allow_extra_args(false)
      ->type_name("[METRIC=]X");
  add_compute_flags(command, options->common);
  add_common_flags(command, options->common);

  command.callback([options, &status] { status = run_check(*options); });
}

}  // namespace assay
