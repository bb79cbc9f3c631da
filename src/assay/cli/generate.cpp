// The flags of `assay generate`.
#include <CLI/CLI.hpp>

#include "assay/cli/flags.h"
#include "assay/cli/generate_run.h"
#include "assay/cli/journal.h"

namespace assay {
namespace {

constexpr const char* generate_examples = R"(Examples:
  echo "Who was Marie Curie?" | assay generate - --model HuggingFaceTB/SmolLM2-135M-Instruct --format text
  assay generate prompts.jsonl --model my-adapter/ -n 8 --top-p 0.95 -o samples.jsonl
  assay generate questions.csv --model openai:qwen3 --base-url http://localhost:8000/v1 --choice yes --choice no)";

void add_sampling_flags(CLI::App& command, GenerateOptions& options) {
  GenerateRequest& request = options.request;
  const auto within = [](auto low, auto high) { return CLI::Range(low, high).description(""); };
  const CLI::Validator has_text(
      [](const std::string& text) { return text.empty() ? "it is empty" : ""; }, "");
  command.add_option("-n", options.samples, "Samples for each record. Default: 1")
      ->check(within(1, 100'000))
      ->type_name("N");
  command.add_option("--top-k", request.sampling.top_k, "Sample among the K likeliest tokens")
      ->check(within(0, 10'000'000))
      ->type_name("K");
  command
      .add_option("--top-p", request.sampling.top_p,
                  "Sample among the likeliest tokens that together reach P")
      ->check(within(0.0, 1.0))
      ->type_name("P");
  add_list(command, "--stop", request.stop, "TEXT", "End a sample before this text")
      ->check(has_text);
  command.add_flag("--logprobs", request.with_log_probabilities,
                   "Give each token with its log-probability");
  CLI::Option* choice = add_list(command, "--choice", options.labels, "LABEL",
                                 "Choose among these labels, and give their probabilities")
                            ->check(has_text);
  for (const char* flag : {"-n", "--temperature", "--top-k", "--top-p", "--max-tokens", "--stop",
                           "--logprobs", "--thinking"})
    choice->excludes(flag);
}

}  // namespace

void add_generate_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<GenerateOptions>();
  CLI::App& command =
      *app.add_subcommand("generate", "Sample a language model's responses to prompts");
  add_footer(command, generate_examples);
  command
      .add_option("FILE", options->files,
                  "Records with a prompt or messages, a text file with a prompt on each line, or - "
                  "for standard input")
      ->required()
      ->type_name("");
  command
      .add_option("--model", options->model,
                  "A Hugging Face id, a folder, a PEFT adapter, or openai:NAME")
      ->required()
      ->type_name("MODEL");
  add_field_flag(command, options->fields, prompt_roles);
  add_reply_flags(command, options->request, options->system);
  command
      .add_flag("--raw", options->request.conversation.raw,
                "Continue the prompt as it is, without a chat template")
      ->excludes("--system");
  add_sampling_flags(command, *options);
  add_compute_flags(command, options->common);
  add_remote_flags(command, options->common);
  add_common_flags(command, options->common);
  command.get_option("--format")->description("Default: jsonl");
  add_resume_flag(command, options->resumes);
  command.callback([options, &command, &status] {
    options->settings = settings_of(command);
    status = run_generate(*options);
  });
}

}  // namespace assay
