#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "assay/text/units.h"

namespace assay {

// If `text` is a JSON object or array, its values as statements: {"hasGarden": false} reads
// "Has garden: no." An object's name heads its other values, a small one in a list is a
// row, and null says nothing.
std::optional<std::vector<Unit>> read_json_units(std::string_view text);

}  // namespace assay
