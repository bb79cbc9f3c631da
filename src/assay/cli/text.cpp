// `assay text`: what assay reads in a file.
#include <CLI/CLI.hpp>
#include <memory>

#include "assay/base/log.h"
#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/evidence/passages.h"
#include "assay/io/encoding.h"
#include "assay/io/input/corpus_rows.h"
#include "assay/io/input/file_list.h"
#include "assay/report/index_report.h"

namespace assay {
namespace {

struct TextOptions {
  std::vector<std::string> paths;
  std::vector<std::string> fields;
  bool statements = false;
  CommonOptions common;
};

std::string statements_of(const Document& document) {
  std::string lines;
  for (const Passage& passage : passages_of(document)) lines += passage.text + "\n";
  return lines;
}

std::string labelled(const Document& document, const std::string& text) {
  return fmt::format("==> {}{}{} <==\n{}{}", document.source, document.title.empty() ? "" : ": ",
                     document.title, text, text.ends_with('\n') ? "" : "\n");
}

ExitStatus run_text(const TextOptions& options) {
  const FieldMap fields(options.fields, corpus_roles);
  const FileList list = list_files(options.paths);
  for (const std::string& file : list.files) refuse_to_overwrite(options.common.output, file);
  Output output(options.common.output);
  ReadFaults faults{.files = list.failed};
  std::size_t printed = 0;
  for (const std::string& file : list.files) {
    faults.add(read_documents_in(file, fields, [&](const Document& document, double) {
      const std::string text = options.statements ? statements_of(document) : document.text;
      // Spans count from the first byte printed, so a file that is one document gets no label.
      const bool is_alone = list.files.size() == 1 &&
                            document.source == (file == "-" ? "stdin" : decode_text(file).text);
      if (options.common.format() == OutputFormat::jsonl) {
        output.write(document_line(document, text));
      } else if (is_alone) {
        output.write_untrusted(text);
      } else {
        output.write_untrusted((printed > 0 ? "\n" : "") + labelled(document, text));
      }
      ++printed;
    }));
  }
  if (!faults.any()) return ExitStatus::done;
  if (printed == 0) return ExitStatus::unusable;
  log_warning(faults.describe());
  return ExitStatus::some_failed;
}

}  // namespace

void add_text_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<TextOptions>();
  CLI::App& command = *app.add_subcommand(
      "text", "Print the text that assay reads in a file, which spans refer to");
  add_footer(command, "Example:\n  assay text report.pdf");
  command
      .add_option("FILE", options->paths, "Documents, corpora or folders, or - for standard input")
      ->required()
      ->type_name("");
  command.add_flag(
      "--statements", options->statements,
      "Print what a checker reads instead: one sentence, table row or JSON value a line");
  add_field_flag(command, options->fields, corpus_roles);
  add_common_flags(command, options->common);
  command.callback([options, &status] { status = run_text(*options); });
}

}  // namespace assay
