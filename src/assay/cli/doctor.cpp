// `assay doctor`: what this machine offers, and what would stand in the way.
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <fstream>

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/base/subprocess.h"
#include "assay/check/verifier.h"
#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/cli/project_settings.h"
#include "assay/model/embedder.h"
#include "assay/model/hub/hub.h"
#include "assay/model/hub/settings.h"
#include "assay/model/reranker.h"
#include "assay/report/json_values.h"

namespace assay {
namespace {

struct Diagnosis {
  std::string topic;
  std::string finding;
  std::string remedy;  // empty if all is well
};

// The first value of that name in one of the kernel's lists.
std::string kernel_value(const char* file, std::string_view name) {
  std::ifstream list(file);
  for (std::string line; std::getline(list, line);) {
    if (line.starts_with(name) && line.find(':') != std::string::npos)
      return CLI::detail::trim_copy(line.substr(line.find(':') + 1));
  }
  return "";
}

Diagnosis cpu_diagnosis() {
  constexpr const char* list = "/proc/cpuinfo";
  const std::vector<std::string> all =
      CLI::detail::split(kernel_value(list, "flags") + " " + kernel_value(list, "Features"), ' ');
  std::vector<std::string> used;
  for (const char* feature : {"avx2", "avx512f", "avx_vnni", "avx512_vnni", "avx512_bf16",
                              "amx_int8", "amx_bf16", "asimd", "i8mm", "bf16"}) {
    if (std::ranges::count(all, feature) > 0) used.emplace_back(feature);
  }
  const std::string name = kernel_value(list, "model name");
  return {"cpu",
          fmt::format("{}: {}. Training is in {}", name.empty() ? "unnamed" : name,
                      used.empty() ? "no wide vectors" : fmt::format("{}", fmt::join(used, " ")),
                      cpu_has_bf16() ? "bf16" : "f32"),
          used.empty() ? "models will be slow; use a CPU with AVX2, or --verifier lexical" : ""};
}

Diagnosis gpu_diagnosis() {
  try {
    require_device({.device = Device::cuda});
    return {"gpu", "usable with --device cuda"};
  } catch (const Error&) {
    const bool has_driver = access("/proc/driver/nvidia/version", F_OK) == 0;
    return {"gpu", has_driver ? "NVIDIA's driver is here, but this build cannot use it" : "none"};
  }
}

Diagnosis folder_diagnosis(const char* topic, const std::filesystem::path& folder,
                           const char* variable) {
  std::error_code ignored;
  std::filesystem::path existing = std::filesystem::absolute(folder);
  while (!std::filesystem::exists(existing, ignored) && existing.has_relative_path())
    existing = existing.parent_path();
  if (!std::filesystem::is_directory(existing, ignored) || access(existing.c_str(), W_OK) != 0) {
    return {topic, folder.string() + " cannot be written",
            fmt::format("set {} to a folder that can", variable)};
  }
  const double gigabytes =
      static_cast<double>(std::filesystem::space(existing, ignored).available) / 1e9;
  return {topic, fmt::format("{}, with {:.1f} GB free", folder.string(), gigabytes),
          gigabytes < 1 ? fmt::format("free some space, or set {}", variable) : ""};
}

Diagnosis model_diagnosis(const char* role, const std::string& name, bool is_needed_offline) {
  if (const std::optional<std::uintmax_t> bytes = cached_bytes(name))
    return {role, fmt::format("{}, {} MB", name, (*bytes + 500'000) / 1'000'000)};
  return {role, name + ", which downloads on first use",
          is_needed_offline ? "run once with the network, or use the bundle with models" : ""};
}

Diagnosis pdf_diagnosis() {
  const std::filesystem::path program = helper_program("pdftotext");
  constexpr const char* remedy = "install Poppler's pdftotext, or assay again";
  try {
    const ProgramOutcome outcome =
        run_program(program, {"-v"}, "", {4096, std::chrono::minutes(1)});
    const std::string said = outcome.messages.substr(0, outcome.messages.find('\n'));
    const bool runs = outcome.end == ProgramOutcome::End::exited && outcome.status == 0;
    return {"pdf", said, runs ? "" : remedy};
  } catch (const Error&) {
    return {"pdf", program.string() + " does not start", remedy};
  }
}

std::vector<Diagnosis> diagnoses(const CLI::App& app, const CommonOptions& options) {
  const HubSettings hub = HubSettings::from_environment();
  const double memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return {{"version", app.version()},
          cpu_diagnosis(),
          {"threads",
           fmt::format("{} of {} logical CPUs", options.threads, sysconf(_SC_NPROCESSORS_ONLN))},
          {"memory", fmt::format("{:.1f} GB", memory / 1e9)},
          gpu_diagnosis(),
          folder_diagnosis("cache", assay_cache_folder(), "ASSAY_CACHE"),
          folder_diagnosis("downloads", hub.cache, "HF_HUB_CACHE"),
          model_diagnosis("verifier", default_verifier, hub.offline || options.models.hub.offline),
          model_diagnosis("embedder", default_embedder, /*is_needed_offline=*/false),
          model_diagnosis("reranker", default_reranker, /*is_needed_offline=*/false),
          pdf_diagnosis(),
          {"settings", find_project_settings().value_or("no assay.toml").string()}};
}

std::string line_of(const Diagnosis& each, OutputFormat format) {
  if (format == OutputFormat::jsonl) {
    return dump({{"topic", each.topic},
                 {"finding", each.finding},
                 {"remedy", each.remedy.empty() ? Json() : Json(each.remedy)}}) +
           "\n";
  }
  return fmt::format("{} {:10} {}{}{}\n", each.remedy.empty() ? "✓" : "✗", each.topic,
                     printable(each.finding), each.remedy.empty() ? "" : "; ", each.remedy);
}

}  // namespace

void add_doctor_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<CommonOptions>();
  CLI::App& command =
      *app.add_subcommand("doctor", "Report on the CPU, the GPU, the caches and the models");
  add_footer(command, R"(Example:
  assay doctor --offline

It never uses the network. Exit status: 0 all is well, 3 something needs mending.)");
  add_common_flags(command, *options);
  command.callback([options, &app, &status] {
    Output output(options->output);
    status = ExitStatus::done;
    for (const Diagnosis& each : diagnoses(app, *options)) {
      output.write(line_of(each, options->format()));
      if (!each.remedy.empty()) status = ExitStatus::some_failed;
    }
  });
}

}  // namespace assay
