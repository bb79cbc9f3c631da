// Yearly reports and the rows of a table say the same words about different things. A model that
// reads two of them together takes the name from one and the figure from the other.
#pragma once

#include <vector>

#include "assay/evidence/candidates.h"

namespace assay {

// Removes the passages of a document, and the rows of a table, if the claim names a lookalike more
// fully. A passage stays if it names that one itself, as a report does with the year before.
void drop_lookalikes(std::vector<Candidate>& candidates, const ClaimTerms& terms);

// False for dated lookalikes, unless the claim names both.
bool may_join(PassageRef one, PassageRef other, const ClaimTerms& terms);

// True if the passage is dated only by its title, and to a year that the claim does not name.
bool is_of_another_year(PassageRef passage, const ClaimTerms& terms);

}  // namespace assay
