#pragma once

#include "assay/check/checker.h"
#include "assay/cli/in_order.h"
#include "assay/cli/options.h"
#include "assay/evidence/web/web.h"
#include "assay/io/input/documents.h"
#include "assay/model/generator/generators.h"

namespace assay {

struct CheckerOptions {
  std::vector<std::string> files;
  std::vector<std::string> fields;
  std::vector<std::string> against;
  std::vector<std::string> indexes;
  SearchOptions search;
  WebOptions web;

  std::string verifier = default_verifier;
  bool reasoning = false;
  std::string extractor = "rules";
  bool atomic = false;
  std::string helper;  // the model for steps that have none of their own
  SafeOptions safe;
  std::string escalate;
  std::pair<double, double> unsure = {Escalation().low, Escalation().high};
  enum class Beliefs { none, weigh, fit } beliefs = Beliefs::none;
  std::string variants;
  std::string belief_tables;
  std::vector<std::string> prompts;

  CommonOptions common;
};

// The inputs, the evidence and the models of one command.
class CheckSession {
 public:
  // Whatever can be refused quickly comes before the models, which may need a download.
  explicit CheckSession(const CheckerOptions& options);

  // Checks every record, with a progress line. `emit` gets them in input order.
  void check_all(const std::function<void(const Record&, const Result&)>& emit);

  const ReadFaults& faults() const { return faults_; }

 private:
  PromptedModel prompted(const std::string& model);
  std::unique_ptr<Verifier> make_verifier(const std::string& model);
  std::string helper_model() const;
  void add_models(ClaimJudge& judge);

  const CheckerOptions* options_;
  Inputs inputs_;
  Prompts prompts_;
  Generators generators_;
  ReadFaults faults_;
  bool waits_on_others_ = false;
  std::unique_ptr<Checker> checker_;
};

}  // namespace assay
