#pragma once

#include <array>
#include <span>

#include "assay/check/result.h"
#include "assay/check/verifier.h"
#include "assay/evidence/library.h"

namespace assay {

struct OpenClaim {
  CheckedClaim* claim;
  std::array<const Library*, 2> evidence;  // the record's own, and that of all records
};

// Gives each claim its verdict, support and quotes. The verifier first reads the few passages that
// match best, and reads more only for a claim that they do not support.
void give_verdicts(const Verifier& verifier, std::span<const OpenClaim> claims);

}  // namespace assay
