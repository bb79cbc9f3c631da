#include "assay/cli/service_setup.h"

#include <CLI/CLI.hpp>

#include "assay/base/log.h"
#include "assay/cli/flags.h"

namespace assay {
namespace {

const Checker& loaded_checker(CheckerSetup& checking) {
  checking.load_checker();
  if (checking.faults().any()) log_warning("of the evidence, " + checking.faults().describe());
  return checking.checker();
}

}  // namespace

void add_service_flags(CLI::App& command, ServiceOptions& options) {
  command
      .add_option(
          "--preset", options.presets,
          "A preset or TOML file to load at the start; repeatable. The first is the default")
      ->allow_extra_args(false)
      ->type_name("NAME");
  add_reward_flags(command, options);
  add_thinking_flag(command, options);
  add_run_flags(command, options.common);
}

std::vector<Preset> presets_of(const ServiceOptions& options) {
  std::vector<Preset> presets;
  const auto has = [&](const std::string& name) {
    return std::ranges::count(presets, name, &Preset::name) > 0;
  };
  const std::vector<std::string> usual = {default_preset};
  for (const std::string& each : options.presets.empty() ? usual : options.presets) {
    Preset preset = read_preset(each);
    if (has(preset.name)) throw Error("two presets are named {}; rename one", preset.name);
    presets.push_back(std::move(preset));
  }
  for (const auto& [name, text] : built_in_presets()) {
    if (!has(name)) presets.push_back(read_preset(name));
  }
  return presets;
}

ServiceSetup::ServiceSetup(const ServiceOptions& options, const std::vector<Preset>& presets)
    : setup_(options), service_(loaded_checker(setup_.checking()), presets, [this](Preset preset) {
        return setup_.rewarder_of(std::move(preset));
      }) {
  for (std::size_t i = 0; i < options.presets.size(); ++i) service_.rewarder_named(presets[i].name);
}

}  // namespace assay
