// Flags of the commands that check claims.
#pragma once

#include "assay/cli/check_session.h"
#include "assay/cli/flags.h"

namespace assay {

// --against, --index, --web, and theirs.
void add_evidence_flags(CLI::App& command, CheckerOptions& options);
// --verifier, --reasoning, --variants and --prompt, and those for computing and for servers.
void add_verifier_flags(CLI::App& command, CheckerOptions& options);
// --extractor, SAFE's steps, --escalate and --belief-tree. They come after the verifier's.
void add_pipeline_flags(CLI::App& command, CheckerOptions& options);

}  // namespace assay
