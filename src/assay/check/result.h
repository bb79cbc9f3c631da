#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/text/span.h"

// Spans in this file are in Unicode code points.
namespace assay {

enum class Status { checked, no_claims, abstained, failed };
enum class Verdict { supported, contradicted, unverifiable };

const char* name_of(Status status);
const char* name_of(Verdict verdict);

struct Quote {
  std::string source;
  Span span;
  std::size_t line = 1;
  std::string text;  // exactly the span
};

struct CheckedClaim {
  std::string text;
  Span span;
  std::size_t sentence = 0;
  Verdict verdict = Verdict::unverifiable;
  double support = 0;           // at least 0.5 exactly when it is supported
  std::vector<Quote> evidence;  // best first; for an unverifiable claim, the closest there is
};

struct ClaimCounts {
  std::size_t supported = 0;
  std::size_t contradicted = 0;
  std::size_t unverifiable = 0;

  void add(Verdict verdict);
  std::size_t total() const { return supported + contradicted + unverifiable; }
  std::optional<double> precision() const;
};

struct Result {
  std::string id;
  bool id_is_number = false;
  Status status = Status::no_claims;
  std::string error;  // of a failed record
  std::vector<Span> sentences;
  std::vector<CheckedClaim> claims;

  ClaimCounts counts() const;
  // That of the weakest claim.
  std::optional<double> support() const;
};

}  // namespace assay
