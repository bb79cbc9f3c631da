#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace assay {

using Json = nlohmann::ordered_json;

// Parses JSON as Python writes it: NaN and Infinity are null, and half of a surrogate pair is
// U+FFFD. An integer too long for 64 bits becomes a string, so that it keeps its digits.
// A fault is an Error with its cause and remedy. `first_line` is the line where `text` starts.
Json parse_json(std::string_view text, std::size_t first_line);

}  // namespace assay
