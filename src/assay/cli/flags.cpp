#include "assay/cli/flags.h"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <map>

#include "assay/cli/choice_flag.h"
#include "assay/text/unicode.h"

namespace assay {

CLI::Option* add_list(CLI::App& command, const char* flag, std::vector<std::string>& values,
                      const char* type, const std::string& help) {
  return command.add_option(flag, values, help + "; repeatable")
      ->allow_extra_args(false)
      ->type_name(type);
}

void add_output_flags(CLI::App& command, CommonOptions& options) {
  std::map<std::string, OutputFormat> formats;
  for (const OutputFormat format : options.formats) formats[name_of(format)] = format;
  add_choice(command, "--format", options.chosen_format, formats,
             "Default: by the extension of -o, else text");
  command.add_option("-o,--output", options.output, "Write the results to this file")
      ->type_name("FILE");
}

void add_common_flags(CLI::App& command, CommonOptions& options) {
  add_output_flags(command, options);
  add_run_flags(command, options);
}

void add_run_flags(CLI::App& command, CommonOptions& options) {
  command.add_option("--threads", options.threads, "Default: the cores that this process may use")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
  command.add_flag("--offline", options.models.hub.offline, "Never use the network");
  command.add_flag("--no-cache", options.no_cache,
                   "Read and store no verdicts or remote replies, and nothing to resume from");
  command.add_option("--seed", options.seed, "For sampling and for the bootstrap. Default: 0")
      ->type_name("N");
}

void add_compute_flags(CLI::App& command, CommonOptions& options) {
  ComputeOptions& compute = options.models.compute;
  add_choice<Precision>(
      command, "--precision", compute.precision,
      {{"f32", Precision::f32}, {"bf16", Precision::bf16}, {"int8", Precision::int8}},
      "Default: int8 on a CPU, f32 on a GPU");
  add_choice<Device>(command, "--device", compute.device,
                     {{"cpu", Device::cpu}, {"cuda", Device::cuda}}, "Default: cpu");
}

void add_remote_flags(CLI::App& command, CommonOptions& options) {
  RemoteOptions& remote = options.remote;
  command
      .add_option("--base-url", remote.base_url,
                  "The server of openai:NAME, whose key is OPENAI_API_KEY. Default: "
                  "OPENAI_BASE_URL, or OpenAI's own")
      ->type_name("URL");
  command
      .add_option("--concurrency", remote.in_flight,
                  fmt::format("Requests to it in flight. Default: {}", remote.in_flight))
      ->check(CLI::Range(1, 512).description(""))
      ->type_name("N");
  command
      .add_option("--timeout", remote.timeout_seconds,
                  fmt::format("Seconds to wait for each of its replies. Default: {}",
                              remote.timeout_seconds))
      ->check(CLI::Range(0.001, 1e6).description(""))
      ->type_name("X");
}

void add_search_flags(CLI::App& command, SearchOptions& options) {
  command.add_flag_callback(
      "--dense", [&options] { options.dense = true; },
      "Search the index by meaning too. Default: if it has vectors");
  command
      .add_flag_callback(
          "--no-dense", [&options] { options.dense = false; }, "Search the index by words alone")
      ->excludes("--dense");
  command.add_flag_callback(
      "--rerank",
      [&options] {
        if (options.reranker.empty()) options.reranker = default_reranker;
      },
      "Reorder the best hits with a cross-encoder");
  command
      .add_option("--reranker", options.reranker,
                  fmt::format("Implies --rerank. Default: {}", default_reranker))
      ->type_name("MODEL");
}

void add_field_flag(CLI::App& command, std::vector<std::string>& rules,
                    std::span<const std::string_view> roles) {
  add_list(command, "--field", rules, "ROLE=NAME",
           fmt::format("The field or column that holds one of: {}", fmt::join(roles, ", ")));
}

void add_system_flag(CLI::App& command, std::string& system) {
  command.add_option("--system", system, "The system message, for prompts without one")
      ->check([](const std::string& text) { return is_valid_utf8(text) ? "" : "it is not UTF-8"; })
      ->type_name("TEXT");
}

void add_reply_flags(CLI::App& command, GenerateRequest& request, std::string& system) {
  add_system_flag(command, system);
  command
      .add_option(
          "--temperature", request.sampling.temperature,
          fmt::format("0 takes the likeliest token. Default: {}", request.sampling.temperature))
      ->check(CLI::Range(0.0, 100.0).description(""))
      ->type_name("T");
  command
      .add_option("--max-tokens", request.max_tokens,
                  fmt::format("Default: {}", request.max_tokens))
      ->check(CLI::Range(1, 10'000'000).description(""))
      ->type_name("N");
  command.add_flag_function(
      "--thinking,!--no-thinking",
      [&request](std::int64_t count) { request.conversation.thinking = count > 0; },
      "For models that can think first. Default: the model's own");
}

void add_gate_flags(CLI::App& command, GateOptions& options) {
  add_list(command, "--fail-under", options.fail_under, "[METRIC=]X",
           "Exit with 1 if a metric is below X: faithful (the default), precision, answered "
           "or citations");
  command
      .add_option("--baseline", options.baseline,
                  "Earlier results, as JSON Lines. List what newly fails")
      ->type_name("FILE");
  command.add_flag("--fail-on-new", options.fails_on_new, "Exit with 1 if anything does")
      ->needs("--baseline");
}

void add_footer(CLI::App& command, const std::string& text) {
  command.footer(text);
  command.get_formatter()->enable_footer_formatting(false);
}

}  // namespace assay
