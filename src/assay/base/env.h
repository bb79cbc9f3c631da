#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace assay {

// An empty variable counts as unset.
std::optional<std::string> env(const char* name);

// $XDG_CACHE_HOME, else ~/.cache.
std::filesystem::path user_cache_folder();

// Where assay keeps what it can make again: $ASSAY_CACHE, else "assay" in the user's cache.
std::filesystem::path assay_cache_folder();

}  // namespace assay
