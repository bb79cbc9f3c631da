#pragma once

#include <optional>
#include <string_view>

#include "assay/io/lenient_json.h"

namespace assay {

// The list that `text` spells in JSON, or as Python or NumPy print one, if it does.
std::optional<Json> parse_list(std::string_view text);

}  // namespace assay
