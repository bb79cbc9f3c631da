#pragma once

#include "assay/check/claims/extractor.h"

namespace assay {

// Claims without a language model: at most one for each sentence, list item or table row.
class RulesExtractor : public Extractor {
 public:
  static Extraction extract(const Response& response);
  PendingClaims start(const Response& response) const override {
    return PendingClaims::of(extract(response));
  }
};

}  // namespace assay
