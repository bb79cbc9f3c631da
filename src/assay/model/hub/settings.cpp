#include "assay/model/hub/settings.h"

#include <algorithm>
#include <fstream>
#include <thread>

#include "assay/base/env.h"
#include "assay/io/ascii.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

bool is_on(const char* variable) {
  const std::string value = scan::ascii_lower(env(variable).value_or(""));
  return value == "1" || value == "on" || value == "yes" || value == "true";
}

// No shell expands the "~" in a variable that comes from a container's or a service's settings.
fs::path path_from(const char* variable, const fs::path& otherwise) {
  const auto value = env(variable);
  if (!value) return otherwise;
  const auto home = env("HOME");
  return home && value->starts_with("~/") ? *home + value->substr(1) : *value;
}

std::chrono::milliseconds timeout_from(const char* variable) {
  constexpr double usual = 10;
  constexpr double one_day = 86'400;
  const double seconds = ascii::parse<double>(env(variable).value_or("")).value_or(usual);
  return std::chrono::ceil<std::chrono::milliseconds>(
      std::chrono::duration<double>(seconds > 0 ? std::min(seconds, one_day) : usual));
}

std::string find_token(const fs::path& home) {
  if (is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return "";
  std::string token = env("HF_TOKEN").value_or(env("HUGGING_FACE_HUB_TOKEN").value_or(""));
  if (token.empty()) std::ifstream(path_from("HF_TOKEN_PATH", home / "token")) >> token;
  std::erase_if(token, [](unsigned char byte) { return byte <= ' '; });
  return token;
}

}  // namespace

HubSettings HubSettings::from_environment() {
  const fs::path home = path_from("HF_HOME", user_cache_folder() / "huggingface");
  const std::string endpoint = env("HF_ENDPOINT").value_or("https://huggingface.co");
  return {.endpoint = std::string(ascii::trim(endpoint, "/ ")),
          .cache = path_from("HF_HUB_CACHE", path_from("HUGGINGFACE_HUB_CACHE", home / "hub")),
          .token = find_token(home),
          .offline = is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE"),
          .lookup_timeout = timeout_from("HF_HUB_ETAG_TIMEOUT"),
          .download_timeout = timeout_from("HF_HUB_DOWNLOAD_TIMEOUT"),
          .sleep = [](std::chrono::seconds wait) { std::this_thread::sleep_for(wait); }};
}

}  // namespace assay
