// The flags of `assay eval`.
#include <CLI/CLI.hpp>

#include "assay/cli/checker_flags.h"
#include "assay/cli/choice_flag.h"
#include "assay/cli/eval_run.h"
#include "assay/io/ascii.h"

namespace assay {
namespace {

struct EvalKind {
  const char* name;
  const char* purpose;
  const char* records;
  const char* examples;
};

constexpr std::array<EvalKind, 6> evaluations = {{
    {"verifier", "Measure a checker on labelled claims",
     "Records with a claim or a response, its evidence and a label",
     R"(Examples:
  assay eval verifier labelled.jsonl
  assay eval verifier labelled.csv --verifier facebook/bart-large-mnli --baseline lexical -o eval.html)"},
    {"responses", "Measure how well false responses and their spans are found",
     "Records with a response, its context, a label and the false spans",
     R"(Example:
  assay eval responses ragtruth.jsonl -o eval.jsonl)"},
    {"qa", "Grade answers to questions", "Records with a prompt, its right answers and a response",
     R"(Examples:
  assay eval qa answered.jsonl
  assay eval qa simple_qa_test_set.csv --model tuned/ --baseline base/ --judge openai:NAME)"},
    {"longform", "Score long answers by their claims",
     "Records with a prompt and a response, or results of `assay check`",
     R"(Example:
  assay eval longform biographies.jsonl --model tuned/ --index wiki.index -k 64)"},
    {"winrate", "Have a judge compare answers with a reference model's",
     "Records with a prompt and a response",
     R"(Example:
  assay eval winrate prompts.jsonl --model tuned/ --reference base/ --judge openai:NAME)"},
    {"traces", "Measure reasoning traces, and find their kinds of step",
     "Records whose responses have a <think> block",
     R"(Example:
  assay eval traces samples.jsonl --tokenizer tuned/)"},
}};

void add_responder_flags(CLI::App& command, EvalOptions& options) {
  command.add_option("--model", options.model, "Generate the responses with this language model")
      ->type_name("MODEL");
  add_reply_flags(command, options.request, options.system);
}

void add_checking_flags(CLI::App& command, EvalOptions& options) {
  command
      .add_option("--results", options.results,
                  "Take the verdicts from this output of `assay check`")
      ->type_name("FILE");
  options.helper_flag = "--helper";
  add_evidence_flags(command, options);
  add_verifier_flags(command, options);
  add_claim_flags(command, options);
  add_verdict_flags(command, options);
  if (options.has_labels())
    command.add_option("--model", options.verifier, "The same as --verifier")
        ->excludes("--verifier", "--mode")
        ->type_name("MODEL");
  command.get_option("--results")->excludes("--model", "--verifier", "--mode", "--calibration");
}

void add_longform_flags(CLI::App& command, SummaryOptions& options) {
  const CLI::Validator is_k(
      [](const std::string& text) {
        const bool is_valid = text == "median" || text == "max" || ascii::parse<int>(text) > 0;
        return is_valid ? "" : "give a number above 0, median or max";
      },
      "");
  command
      .add_option("-k", options.k,
                  "The supported claims that earn full recall, or the median or max of the claim "
                  "counts. Default: " +
                      options.k)
      ->check(is_k)
      ->type_name("K");
  command
      .add_option(
          "--gamma", options.gamma,
          fmt::format("FActScore penalises fewer claims than this. Default: {}", options.gamma))
      ->check(CLI::Range(0.0, 1e6).description(""))
      ->type_name("N");
}

void add_judging_flags(CLI::App& command, EvalOptions& options) {
  const bool compares = options.task == "winrate";
  command
      .add_option(
          "--judge", options.judge,
          compares ? "The language model that compares" : "A language model, in place of the rules")
      ->required(compares)
      ->type_name("MODEL");
  if (compares) {
    command
        .add_option(
            "--reference", options.reference,
            R"(The reference model, or a file of its responses. Default: each record's "reference")")
        ->type_name("FILE_OR_MODEL");
  } else if (options.task == "qa") {
    add_choice<Grading>(
        command, "--grading", options.grading,
        {{"short", Grading::short_answer},
         {"number", Grading::number},
         {"choice", Grading::choice}},
        "By the whole answer, its final number, or its choice. Default: by the layout");
  } else {
    command.add_option("--tokenizer", options.tokenizer, "Also count the tokens of this model")
        ->type_name("MODEL");
  }
  add_model_flags(command, options);
}

void add_kind(CLI::App& eval, const EvalKind& kind, ExitStatus& status) {
  const auto options = std::make_shared<EvalOptions>();
  options->task = kind.name;
  options->common.formats = {OutputFormat::text, OutputFormat::jsonl, OutputFormat::html,
                             OutputFormat::csv};
  CLI::App& command = *eval.add_subcommand(kind.name, kind.purpose);
  add_footer(command, kind.examples);
  command.add_option("FILE", options->files, kind.records)->required()->type_name("");
  add_field_flag(command, options->fields, eval_roles);
  command
      .add_option(
          "--baseline", options->baseline,
          options->has_labels()
              ? "Compare with an earlier evaluation, results of `assay check`, or another verifier"
              : "Compare with an earlier evaluation, other responses, or another model")
      ->type_name("FILE_OR_MODEL");
  if (!options->has_labels()) add_responder_flags(command, *options);
  (options->checks() ? add_checking_flags : add_judging_flags)(command, *options);
  if (options->task == "longform") add_longform_flags(command, options->summary);
  add_common_flags(command, options->common);
  command.callback([options, &command, &status] {
    options->settings = settings_of(command);
    status = run_eval(*options);
  });
}

}  // namespace

void add_eval_command(CLI::App& app, ExitStatus& status) {
  CLI::App& eval = *app.add_subcommand("eval", "Measure a checker or a model, with intervals");
  eval.require_subcommand(1);
  add_footer(eval, "Example:\n  assay eval verifier labelled.jsonl");
  for (const EvalKind& kind : evaluations) add_kind(eval, kind, status);
}

}  // namespace assay
