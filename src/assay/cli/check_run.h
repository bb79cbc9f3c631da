#pragma once

#include <string>
#include <vector>

#include "assay/check/verifier.h"
#include "assay/cli/command.h"
#include "assay/cli/options.h"
#include "assay/evidence/web/web.h"

namespace assay {

struct CheckOptions {
  std::vector<std::string> files;
  std::vector<std::string> fields;
  std::vector<std::string> against;
  std::vector<std::string> indexes;
  SearchOptions search;
  WebOptions web;
  std::string verifier = default_verifier;
  std::vector<std::string> fail_under;
  CommonOptions common;
};

ExitStatus run_check(const CheckOptions& options);

}  // namespace assay
