// `assay serve`.
#include <CLI/CLI.hpp>

#include "assay/async/workers.h"
#include "assay/base/log.h"
#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/cli/reward_setup.h"
#include "assay/reward/preset_file.h"
#include "assay/server/access.h"
#include "assay/server/routes.h"
#include "assay/server/stop_watcher.h"

namespace assay {
namespace {

constexpr const char* serve_examples = R"(Examples:
  assay serve --index wiki.index
  ASSAY_API_KEY=SECRET assay serve --host 0.0.0.0 --index wiki.index --preset mine.toml

It prints its address once it is ready. On SIGTERM it answers what it has accepted, and exits with 0.)";

struct ServeOptions : RewardOptions {
  ServerOptions server;
  std::vector<std::string> presets;
  std::string held_file;
};

// The user's own come first, and take the place of built-in ones with their names.
std::vector<Preset> presets_of(const std::vector<std::string>& given) {
  std::vector<Preset> presets;
  const auto has = [&](const std::string& name) {
    return std::ranges::count(presets, name, &Preset::name) > 0;
  };
  for (const std::string& each : given.empty() ? std::vector<std::string>{default_preset} : given) {
    Preset preset = read_preset(each);
    if (has(preset.name)) throw Error("two presets are named {}; rename one", preset.name);
    presets.push_back(std::move(preset));
  }
  for (const auto& [name, text] : built_in_presets()) {
    if (!has(name)) presets.push_back(read_preset(name));
  }
  return presets;
}

ExitStatus run_serve(const ServeOptions& options) {
  const ServerOptions& server = options.server;
  if (server.api_key.empty() && !is_loopback(server.host))
    throw Error("other machines can reach {}; set ASSAY_API_KEY, or leave out --host", server.host);
  const std::vector<Preset> presets = presets_of(options.presets);
  FieldMap fields(options.fields, reward_roles);
  Listener listener(server);

  RewardSetup setup(options);
  CheckerSetup& checking = setup.checking();
  checking.load_checker();
  if (checking.faults().any()) log_warning("of the evidence, " + checking.faults().describe());
  Service service(checking.checker(), presets,
                  [&](Preset preset) { return setup.rewarder_of(std::move(preset)); });
  for (std::size_t i = 0; i < options.presets.size(); ++i) service.rewarder_named(presets[i].name);

  Routes routes(server, service, std::move(fields), setup.cache());
  const StopWatcher watcher([&] { listener.stop(); }, options.held_file);
  Output("-").write(listener.url() + "/\n");
  Workers accepting(1);
  wait_for(accepting.run([&] {
    listener.serve(server.workers(),
                   [&](const Incoming& request) { return routes.answer(request); });
  }));
  checking.log_usage();
  return ExitStatus::done;
}

void add_server_flags(CLI::App& command, ServerOptions& server) {
  command.add_option("--host", server.host, "Default: " + server.host)->type_name("ADDRESS");
  command
      .add_option("--port", server.port,
                  fmt::format("0 takes a free one. Default: {}", server.port))
      ->check(CLI::Range(0, 65535).description(""))
      ->type_name("N");
  command
      .add_option("--api-key", server.api_key,
                  "What callers must send. Any host but the loopback needs one")
      ->envname("ASSAY_API_KEY")
      ->type_name("KEY");
  command
      .add_option("--queue", server.places,
                  fmt::format("The requests that it takes on at once. Default: {}", server.places))
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  command
      .add_option("--max-body", server.body_bytes, fmt::format("Default: {}", server.body_bytes))
      ->check(CLI::Range(1, 256'000'000).description(""))
      ->type_name("BYTES");
  command
      .add_option("--client-timeout", server.client_seconds,
                  fmt::format("Seconds to send a request, and to take its answer. Default: {}",
                              server.client_seconds))
      ->check(CLI::Range(0.001, 1e6).description(""))
      ->type_name("X");
  command
      .add_option("--fallback-reward", server.fallback_reward,
                  "What OpenRLHF gets for a record that fails. Default: an error")
      ->type_name("X");
}

}  // namespace

void add_serve_command(CLI::App& app, ExitStatus& status) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *app.add_subcommand("serve", "Check and reward over HTTP, with a web page");
  add_footer(command, serve_examples);
  add_server_flags(command, options->server);
  command
      .add_option(
          "--preset", options->presets,
          "A preset or TOML file to load at the start; repeatable. The first is the default")
      ->allow_extra_args(false)
      ->type_name("NAME");
  command.add_option("--while-held", options->held_file, "Stop once no process has a lock on this")
      ->type_name("FILE");
  add_reward_flags(command, *options);
  add_thinking_flag(command, *options);
  add_run_flags(command, options->common);
  command.callback([options, &status] { status = run_serve(*options); });
}

}  // namespace assay
