#include "assay/base/env.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace assay {

std::optional<std::string> env(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path user_cache_folder() {
  if (auto folder = env("XDG_CACHE_HOME")) return *folder;
  if (auto home = env("HOME")) return std::filesystem::path(*home) / ".cache";
  const passwd* user = getpwuid(getuid());
  return std::filesystem::path(user ? user->pw_dir : ".") / ".cache";
}

std::filesystem::path assay_cache_folder() {
  if (auto folder = env("ASSAY_CACHE")) return *folder;
  return user_cache_folder() / "assay";
}

}  // namespace assay
