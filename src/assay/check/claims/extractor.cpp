#include "assay/check/claims/extractor.h"

namespace assay {

PendingClaims PendingClaims::of(Extraction extraction) {
  PendingClaims pending{.sentences = std::move(extraction.sentences),
                        .declines = extraction.abstained};
  pending.parts.push_back(at_once(std::move(extraction.claims)));
  return pending;
}

}  // namespace assay
