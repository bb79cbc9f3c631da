#pragma once

#include "assay/check/verdicts.h"

namespace assay {

// For a claim that has its verdict. Where several sources speak of it, each is heard alone.
// One that supports it makes it supported, and another that contradicts it then makes a conflict,
// with quotes from both. So the order of the sources decides nothing.
Task<> compare_sources(const Verifier& verifier, const OpenClaim& open);

}  // namespace assay
