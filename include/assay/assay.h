// assay's public C++ interface. Link assay::assay, from find_package(assay).
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace assay::api {

struct Record {
  std::string response;
  std::vector<std::string> context;  // may be empty if the flags name evidence
  std::string prompt;
};

struct Evidence {
  std::string source;
  std::string quote;
};

struct Claim {
  std::string text;
  std::size_t begin = 0;  // in code points of the response
  std::size_t end = 0;
  std::string verdict;  // "supported", "contradicted" or "unverifiable"
  double support = 0;
  std::vector<Evidence> evidence;
};

struct Result {
  std::string status;  // "checked", "no_claims", "abstained" or "failed"
  std::string error;
  std::optional<double> support;  // of the weakest claim
  std::vector<Claim> claims;
  std::string json;  // the whole line of `assay check --format jsonl`
};

// It holds the models, and computes on a thread of its own. Any thread may call it, and calls that
// overlap share batches. A record that fails has an error in its result. Any other fault throws a
// std::runtime_error with the cause and the remedy.
class __attribute__((visibility("default"))) Checker {
 public:
  // The flags of `assay serve` for evidence, models and presets, such as {"--index", "wiki.index"}.
  explicit Checker(const std::vector<std::string>& flags = {});
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker();

  // One result for each record, in order.
  std::vector<Result> check(const std::vector<Record>& records) const;

  // These take and give the bodies of POST /v1/check and POST /v1/reward.
  std::string check_json(const std::string& body) const;
  std::string reward_json(const std::string& body) const;

 private:
  class Engine;
  std::unique_ptr<Engine> engine_;
};

}  // namespace assay::api
