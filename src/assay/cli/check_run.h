#pragma once

#include <string>
#include <vector>

#include "assay/check/verifier.h"
#include "assay/cli/command.h"

namespace assay {

struct CheckOptions {
  std::vector<std::string> files;
  std::vector<std::string> against;
  VerifierOptions verifier;
  std::string format;  // empty: "jsonl" for an output file of that extension, else "text"
  std::string output = "-";
  std::vector<std::string> fail_under;
  int threads = 0;  // 0: the cores that this process may use
};

ExitStatus run_check(const CheckOptions& options);

}  // namespace assay
