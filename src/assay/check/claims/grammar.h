// Guesses at the shape of an English sentence, from word lists and endings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

// The runs of text between spaces, without the punctuation around them.
std::vector<Span> words_of(std::string_view text);

// A verb that can follow its subject, such as "is", "won" or "opened".
bool is_finite_verb(std::string_view word);
bool is_auxiliary(std::string_view word);
bool is_preposition(std::string_view word);
bool is_determiner(std::string_view word);
bool is_capitalised(std::string_view word);

// False for a fragment such as "Nausea and headache" or "In 1947".
bool has_verb(std::string_view text);

// " also have parking" becomes " also has parking".
std::string in_singular(std::string_view predicate);

// Where the main clause starts, after a phrase such as "In 1891," or "Born in Warsaw,".
std::size_t main_clause_start(std::string_view sentence);

// The short noun phrase that opens the main clause. Empty if there is none, as in a command.
std::string_view subject_of(std::string_view sentence);

// The runs of capitalised words, but for a common word that only opens the sentence.
std::vector<Span> names_in(std::string_view sentence);

}  // namespace assay
