// Which values of flags name files, as the type that a flag's help shows tells.
#pragma once

#include <optional>
#include <string>

namespace CLI {
class Option;
}

namespace assay {

struct FlagPath {
  enum class Kind {
    file,          // or folder
    file_or_name,  // of a model or a preset
  };

  std::string text;  // the end of the value: all of it, or what follows "NAME="
  Kind kind;
};

std::optional<FlagPath> path_in(const CLI::Option& option, const std::string& value);

}  // namespace assay
