#pragma once

#include "assay/cli/reward_setup.h"
#include "assay/train/options.h"

namespace assay {

struct TrainFlags {
  TrainOptions run;
  RewardOptions rewards;  // its common options serve every objective
  PresetChoice preset;
  std::vector<std::string> kept_prompts;  // "NAME=FILE"
  bool offloads = false;
  bool is_dry_run = false;
};

// Those of the objective that `flags` has.
void add_train_flags(CLI::App& command, TrainFlags& flags);

// That of --precision, else the best that the device has.
Precision training_precision(ComputeOptions compute);

// The value that each flag has now, unless it cannot change the weights.
Json training_settings_of(CLI::App& command);

}  // namespace assay
