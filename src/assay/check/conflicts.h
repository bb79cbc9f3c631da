#pragma once

#include "assay/check/verdicts.h"

namespace assay {

// For claims that have their verdicts. Where several sources speak of a claim, each is heard alone.
// One that supports it makes it supported, and another that contradicts it then makes a conflict,
// with quotes from both. So the order of the sources decides nothing.
void compare_sources(const Verifier& verifier, std::span<const OpenClaim> claims);

}  // namespace assay
