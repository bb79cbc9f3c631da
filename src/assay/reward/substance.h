// What a sentence says, told by its words.
#pragma once

#include <string>
#include <string_view>

#include "assay/text/term_sets.h"

namespace assay {

// Its content terms, but for those that hold of anyone or anything, such as "person" and "born".
Terms telling_terms(std::string_view text);
void add_terms(Terms& terms, const Terms& more);

// Those that a prompt gives away. A question that only asks for yes, no or a choice gives none.
Terms terms_given_by(std::string_view prompt);
bool is_closed_question(std::string_view sentence);

// Words in a row with no grammar between them, which a verifier passes if the evidence has them.
bool is_string_of_keywords(std::string_view text);
// A word or two, with no verb, label or question to make a statement of them.
bool is_fragment(std::string_view text);

// True if `text` has a number that `known` lacks, or a name of which it has no word.
bool names_something_new(std::string_view text, const Terms& known);
// True if `text` lists three or more things, and `known` has some but not all of them.
bool lists_something_new(std::string_view text, const Terms& known);

}  // namespace assay
