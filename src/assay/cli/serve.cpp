// `assay serve`.
#include <CLI/CLI.hpp>

#include "assay/async/workers.h"
#include "assay/cli/command.h"
#include "assay/cli/flags.h"
#include "assay/cli/output.h"
#include "assay/cli/service_setup.h"
#include "assay/server/access.h"
#include "assay/server/routes.h"
#include "assay/server/stop_watcher.h"

namespace assay {
namespace {

constexpr const char* serve_examples = R"(Examples:
  assay serve --index wiki.index
  ASSAY_API_KEY=SECRET assay serve --host 0.0.0.0 --index wiki.index --preset mine.toml

It prints its address once it is ready. On SIGTERM it answers what it has accepted, and exits with 0.)";

struct ServeOptions : ServiceOptions {
  ServerOptions server;
  std::string held_file;
};

ExitStatus run_serve(const ServeOptions& options) {
  const ServerOptions& server = options.server;
  if (server.api_key.empty() && !is_loopback(server.host))
    throw Error("other machines can reach {}; set ASSAY_API_KEY, or leave out --host", server.host);
  const std::vector<Preset> presets = presets_of(options);
  FieldMap fields(options.fields, reward_roles);
  Listener listener(server);

  ServiceSetup setup(options, presets);
  Routes routes(server, setup.service(), std::move(fields), setup.rewarding().cache());
  const StopWatcher watcher([&] { listener.stop(); }, options.held_file);
  Output("-").write(listener.url() + "/\n");
  Workers accepting(1);
  wait_for(accepting.run([&] {
    listener.serve(server.workers(),
                   [&](const Incoming& request) { return routes.answer(request); });
  }));
  setup.rewarding().checking().log_usage();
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
  command.add_option("--while-held", options->held_file, "Stop once no process has a lock on this")
      ->type_name("FILE");
  add_service_flags(command, *options);
  command.callback([options, &status] { status = run_serve(*options); });
}

}  // namespace assay
