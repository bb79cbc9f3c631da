#include "assay/cli/command.h"

namespace assay {

void add_commands(CLI::App& app, ExitStatus& status) {
  add_check_command(app, status);
  add_report_command(app, status);
  add_eval_command(app, status);
  add_calibrate_command(app, status);
  add_models_command(app, status);
  add_index_command(app, status);
  add_text_command(app, status);
  add_generate_command(app, status);
  add_reward_command(app, status);
  add_presets_command(app, status);
  add_serve_command(app, status);
  add_data_command(app, status);
  add_train_command(app, status);
  add_run_command(app, status);
  add_fit_beliefs_command(app, status);
  add_prompts_command(app, status);
  add_doctor_command(app, status);
  add_completion_command(app, status);
}

}  // namespace assay
