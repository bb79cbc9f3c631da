// The library's own functions are compiled here, once.
#define TOML_IMPLEMENTATION
#include "assay/io/toml/toml_file.h"

#include "assay/base/error.h"
#include "assay/io/json_file.h"

namespace assay {

std::string place_of(const std::string& origin, const toml::source_region& region) {
  return fmt::format("{}:{}", origin, region.begin.line);
}

toml::table read_toml(std::string_view text, const std::string& origin, int version) {
  try {
    toml::table table = toml::parse(text);
    require_version({{"version", table["version"].value_or(version)}}, version, origin);
    return table;
  } catch (const toml::parse_error& error) {
    throw Error("{}: this is not valid TOML ({}); mend it", place_of(origin, error.source()),
                error.description());
  }
}

std::optional<std::string> word_of(const toml::node& node) {
  if (node.is_string()) return node.value<std::string>();
  if (node.is_boolean()) return node.value_or(false) ? "true" : "false";
  if (node.is_integer()) return std::to_string(node.value_or<std::int64_t>(0));
  return node.is_number() ? std::optional(fmt::format("{}", node.value_or(0.0))) : std::nullopt;
}

}  // namespace assay
