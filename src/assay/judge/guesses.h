#pragma once

#include "assay/judge/answer_words.h"

namespace assay {

// True if a response offers rivals to the right answer, which stands at `matches`: joined to it by
// "or", listed with it, hedged beside it, or in sentences of the same form. Also if the answer is
// neither in its first two sentences nor in its last.
bool is_among_guesses(const Words& said, const std::vector<Span>& matches);

}  // namespace assay
