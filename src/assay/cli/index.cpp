// The flags of `assay index`.
#include <CLI/CLI.hpp>
#include <memory>

#include "assay/cli/flags.h"
#include "assay/cli/index_run.h"
#include "assay/io/input/corpus_rows.h"

namespace assay {
namespace {

constexpr const char* index_examples = R"(Examples:
  assay index add wiki.index docs/ corpus.jsonl.gz --dense
  assay index search wiki.index "who founded the company" -k 3
  assay check answers.jsonl --index wiki.index)";

}  // namespace

void add_index_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<IndexOptions>();
  CLI::App& index = *app.add_subcommand("index", "Build and search an index of documents");
  add_footer(index, index_examples);
  index.require_subcommand(1);
  const auto action = [&](const char* name, const char* help,
                          ExitStatus (*run)(const IndexOptions&)) -> CLI::App& {
    CLI::App& command = *index.add_subcommand(name, help);
    command.add_option("DIR", options->folder, "The index")->required()->type_name("");
    command.callback([options, run, &status] { status = run(*options); });
    return command;
  };

  CLI::App& add = action("add", "Add files and folders, or bring them up to date", run_index_add);
  add.add_option("PATH", options->paths, "Documents, corpora or folders")
      ->required()
      ->type_name("");
  add.add_flag("--dense", options->dense, "Embed the passages too, to search by meaning");
  add.add_option("--embedder", options->embedder,
                 std::string("Implies --dense. Default: ") + default_embedder)
      ->type_name("MODEL");
  add_field_flag(add, options->fields, corpus_roles);

  CLI::App& search = action("search", "Show the passages that match best", run_index_search);
  search.add_option("QUERY", options->words, "Plain text; nothing in it is syntax")->type_name("");
  search
      .add_option("--queries", options->queries,
                  "Records with a prompt, or one query a line; the results are JSON Lines")
      ->excludes("QUERY")
      ->type_name("FILE");
  search.add_option("-k", options->count, "Hits for each query. Default: 10")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N");
  add_list(search, "--title", options->titles, "TITLE", "Search only the documents of this title")
      ->excludes("--queries");
  add_search_flags(search, options->search);
  add_field_flag(search, options->fields, query_roles);

  CLI::App& remove = action("remove", "Remove files, folders or documents", run_index_remove);
  remove.add_option("NAME", options->paths, "The path of a file or folder, or a document's id")
      ->required()
      ->type_name("");

  CLI::App& info = action("info", "Show what an index holds", run_index_info);
  for (CLI::App* command : {&add, &search}) add_compute_flags(*command, options->common);
  for (CLI::App* command : {&add, &search, &remove, &info})
    add_common_flags(*command, options->common);
}

}  // namespace assay
