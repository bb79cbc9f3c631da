// The flags of `assay check`.
#include <CLI/CLI.hpp>
#include <map>
#include <memory>
#include <string>

#include "assay/cli/check_run.h"
#include "assay/cli/command.h"

namespace assay {
namespace {

constexpr const char* examples = R"(Examples:
  assay check answer.md --against docs/
  assay check answers.jsonl --format jsonl -o results.jsonl --fail-under 0.9

Exit status: 0 done, 1 below a gate, 2 bad usage or unusable input, 3 some records failed.)";

template <typename Value, typename Target>
void add_choice(CLI::App& command, const std::string& flag, Target& target,
                const std::map<std::string, Value>& choices, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&target, choices](const std::string& name) { target = choices.at(name); }, help)
      ->check(CLI::IsMember(choices))
      ->type_name("");
}

}  // namespace

void add_check_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command = *app.add_subcommand("check", "Split text into claims and verify each");
  command.footer(examples);
  command.get_formatter()->enable_footer_formatting(false);

  command
      .add_option("FILE", options->files,
                  "Records in JSON Lines or JSON, a text or Markdown file, or - for standard input")
      ->required()
      ->type_name("");
  command
      .add_option("--against", options->against,
                  "A text or Markdown file, or a folder, as evidence for every record; repeatable")
      ->allow_extra_args(false)
      ->type_name("PATH");
  command
      .add_option("--verifier", options->verifier.model,
                  std::string("An NLI model's Hugging Face id or folder, or `lexical` for word "
                              "overlap. Default: ") +
                      default_verifier)
      ->type_name("MODEL");
  command.add_option("--extractor", "How claims are found")
      ->check(CLI::IsMember({"rules"}))
      ->type_name("");
  command.add_option("--format", options->format, "Default: jsonl for -o NAME.jsonl, else text")
      ->check(CLI::IsMember({"text", "jsonl"}))
      ->type_name("");
  command.add_option("-o,--output", options->output, "Write the results to this file")
      ->type_name("FILE");
  command
      .add_option("--fail-under", options->fail_under,
                  "Exit with 1 if a metric is below X: faithful (the default), precision or "
                  "answered; repeatable")
      ->allow_extra_args(false)
      ->type_name("[METRIC=]X");

  ComputeOptions& compute = options->verifier.compute;
  add_choice<Precision>(
      command, "--precision", compute.precision,
      {{"f32", Precision::f32}, {"bf16", Precision::bf16}, {"int8", Precision::int8}},
      "Default: int8 on a CPU, f32 on a GPU");
  add_choice<Device>(command, "--device", compute.device,
                     {{"cpu", Device::cpu}, {"cuda", Device::cuda}}, "Default: cpu");
  command.add_option("--threads", options->threads, "Default: the cores that this process may use")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command.add_flag("--offline", options->verifier.hub.offline, "Never use the network");
  command.add_flag("--no-cache", "Read and store no verdicts or text (check keeps none)");
  command.add_option("--seed", "For sampling (check draws no samples)")
      ->check(CLI::TypeValidator<long long>().description(""))
      ->type_name("N");

  command.callback([options, &status] { status = run_check(*options); });
}

}  // namespace assay
