#include "assay/cli/flag_paths.h"

#include <CLI/CLI.hpp>

#include "assay/text/scan.h"

namespace assay {

std::optional<FlagPath> path_in(const CLI::Option& option, const std::string& value) {
  static const scan::WordSet of_files("file path dir name=file name[=file]");
  static const scan::WordSet of_names("model lang=model file_or_model --model --preset");
  const std::string type = option.get_type_name();
  const auto is_among = [&](const scan::WordSet& words) {
    return words.has(type) || words.has(option.get_name());
  };
  if (!is_among(of_files) && !is_among(of_names)) return std::nullopt;
  if (value == "none" && option.check_lname("calibration")) return std::nullopt;
  const auto kind = is_among(of_names) ? FlagPath::Kind::file_or_name : FlagPath::Kind::file;
  if (type.find('=') == std::string::npos) return FlagPath{value, kind};
  const std::size_t equals = value.find('=');
  if (equals == std::string::npos) return std::nullopt;
  return FlagPath{value.substr(equals + 1), kind};
}

}  // namespace assay
