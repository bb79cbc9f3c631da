#include "assay/check/verifier.h"

#include "assay/base/error.h"
#include "assay/check/lexical_verifier.h"
#include "assay/check/nli_verifier.h"

namespace assay {

std::unique_ptr<Verifier> load_verifier(const VerifierOptions& options) {
  if (options.model == "lexical") return std::make_unique<LexicalVerifier>();
  if (options.model.starts_with("openai:")) {
    throw Error(
        "--verifier {}: this version runs no remote model; name a Hugging Face id or a folder",
        options.model);
  }
  return std::make_unique<NliVerifier>(
      ModelSource::open(options.model, options.models.hub, options.models.compute));
}

}  // namespace assay
