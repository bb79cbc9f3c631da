#pragma once

#include <string>
#include <string_view>

namespace assay {

// The last question in `prompt`, with a question mark, or nothing. One that asks for steps is none.
std::string question_in(std::string_view prompt);

// True for a few words that say nothing without their question, such as "1947." or "Yes."
bool is_bare_answer(std::string_view text);

// One claim of both. A verifier reads the two in a row as well as a statement made from them,
// except for yes and no, which become one.
std::string join_answer(std::string_view question, std::string_view answer);

}  // namespace assay
