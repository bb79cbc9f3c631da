#pragma once

#include "assay/cli/reward_setup.h"
#include "assay/server/service.h"

namespace assay {

struct ServiceOptions : RewardOptions {
  std::vector<std::string> presets;
};

void add_service_flags(CLI::App& command, ServiceOptions& options);

// The user's own come first, and take the place of built-in ones with their names.
std::vector<Preset> presets_of(const ServiceOptions& options);

// The models of the server and of the library. Make it on the thread that is to compute.
class ServiceSetup {
 public:
  ServiceSetup(const ServiceOptions& options, const std::vector<Preset>& presets);

  Service& service() { return service_; }
  RewardSetup& rewarding() { return setup_; }

 private:
  RewardSetup setup_;
  Service service_;
};

}  // namespace assay
