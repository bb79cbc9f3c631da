// A model that reads the pages on two things together gives the facts of one to the other.
#pragma once

#include <vector>

#include "assay/evidence/candidates.h"

namespace assay {

// If the claim names what a page is about, removes the pages about things that it does not name.
// Such a page stays if either of the two mentions the other.
void drop_other_subjects(std::vector<Candidate>& candidates);

}  // namespace assay
