#pragma once

#include <span>

#include "assay/check/cited_items.h"
#include "assay/check/result.h"
#include "assay/check/verifier.h"

namespace assay {

struct CitingClaim {
  CheckedClaim* claim;
  std::vector<CitedItems::Target> targets;
};

// Judges each claim against each item that it cites, alone. If none of several is enough, those
// that support it together are right too.
void judge_citations(const Verifier& verifier, std::span<const CitingClaim> claims);

}  // namespace assay
