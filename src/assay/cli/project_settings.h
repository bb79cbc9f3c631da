// assay.toml: the flags that a project's commands get unless the command line gives its own.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace assay {

inline constexpr int project_settings_version = 1;

struct ProjectFlag {
  std::string name;  // "--against"
  std::vector<std::string> values;
  std::string place;
};

// ASSAY_CONFIG, else the nearest assay.toml from here up to the top of the repository.
std::optional<std::filesystem::path> find_project_settings();

// Those that apply to the command in `words`. Throws an Error with the line for a fault anywhere in
// the file.
std::vector<ProjectFlag> project_flags(const std::filesystem::path& file, const CLI::App& app,
                                       const std::vector<std::string>& words);

// As words of a command line.
std::vector<std::string> words_of_flags(const std::vector<ProjectFlag>& flags);

}  // namespace assay
