#pragma once

namespace CLI {
class App;
}

namespace assay {

// When several apply, the first listed wins.
enum class ExitStatus { unusable = 2, below_gate = 1, some_failed = 3, done = 0 };

// Each adds its subcommand to `app`. The command runs while `app` parses, and sets `status`.
void add_check_command(CLI::App& app, ExitStatus& status);
void add_calibrate_command(CLI::App& app, ExitStatus& status);
void add_eval_command(CLI::App& app, ExitStatus& status);
void add_models_command(CLI::App& app, ExitStatus& status);
void add_report_command(CLI::App& app, ExitStatus& status);
void add_fit_beliefs_command(CLI::App& app, ExitStatus& status);
void add_generate_command(CLI::App& app, ExitStatus& status);
void add_prompts_command(CLI::App& app, ExitStatus& status);
void add_reward_command(CLI::App& app, ExitStatus& status);
void add_presets_command(CLI::App& app, ExitStatus& status);
void add_serve_command(CLI::App& app, ExitStatus& status);
void add_data_command(CLI::App& app, ExitStatus& status);
void add_train_command(CLI::App& app, ExitStatus& status);
void add_run_command(CLI::App& app, ExitStatus& status);
void add_index_command(CLI::App& app, ExitStatus& status);
void add_text_command(CLI::App& app, ExitStatus& status);
void add_doctor_command(CLI::App& app, ExitStatus& status);
void add_completion_command(CLI::App& app, ExitStatus& status);

// All of those.
void add_commands(CLI::App& app, ExitStatus& status);

}  // namespace assay
