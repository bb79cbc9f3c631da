#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

namespace assay {

struct HubSettings {
  std::string endpoint;  // without a final slash
  std::filesystem::path cache;
  std::string token;  // may be empty
  bool offline = false;
  std::chrono::milliseconds lookup_timeout{};
  std::chrono::milliseconds download_timeout{};
  std::function<void(std::chrono::seconds)> sleep;  // between tries

  // Reads the variables that huggingface_hub reads, with the same defaults.
  static HubSettings from_environment();
};

}  // namespace assay
