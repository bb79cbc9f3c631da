#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "assay/text/units.h"

namespace assay {

// If `text` is a JSON object or array, its values as statements: {"hasGarden": false} reads
// "Has garden: no." An object's name or title heads its other values, and null says nothing.
std::optional<std::vector<Unit>> read_json_units(std::string_view text);

}  // namespace assay
