#include "assay/check/verifier.h"

#include "assay/check/lexical_verifier.h"
#include "assay/check/nli_verifier.h"

namespace assay {

std::unique_ptr<Verifier> load_verifier(const std::string& model, const ModelOptions& options) {
  if (model == "lexical") return std::make_unique<LexicalVerifier>();
  return std::make_unique<NliVerifier>(ModelSource::open(model, options.hub, options.compute));
}

}  // namespace assay
