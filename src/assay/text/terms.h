#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

// The distinct words of `text` that carry its content, sorted, in a form that matches across case,
// accents, English endings and thousands separators. Chinese and Japanese give character pairs.
std::vector<std::string> content_terms(std::string_view text);

bool is_number(std::string_view term);

// True if `text` holds an English negation, such as "never" or "didn't".
bool is_negated(std::string_view text);

}  // namespace assay
