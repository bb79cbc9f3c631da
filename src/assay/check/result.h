#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/check/belief/tree.h"
#include "assay/text/span.h"

// Spans in this file are in Unicode code points.
namespace assay {

enum class Status { checked, no_claims, abstained, failed };
enum class Verdict { supported, contradicted, unverifiable };
enum class CitationStatus { ok, wrong, dangling };

const char* name_of(Status status);
const char* name_of(Verdict verdict);
const char* name_of(CitationStatus status);

// Rounded, so that a verdict agrees with the number that is printed.
double as_printed(double probability);

struct Quote {
  std::string source;
  std::string title;
  Span span;
  std::size_t line = 1;
  std::size_t page = 0;  // 0 in a source without pages
  std::string text;      // exactly the span
  bool opposes = false;  // the other side of a conflict
};

struct Citation {
  std::string mark;
  std::optional<std::string> source;  // this and `support` are absent if it is dangling
  CitationStatus status = CitationStatus::dangling;
  std::optional<double> support;
};

struct CheckedClaim {
  std::string text;
  Span span;
  std::size_t sentence = 0;
  Verdict verdict = Verdict::unverifiable;
  double support = 0;           // at least 0.5 exactly when it is supported
  std::vector<Quote> evidence;  // best first; for an unverifiable claim, the closest there is
  bool conflict = false;        // one source supports it, and another contradicts it
  std::vector<Citation> citations;
  std::vector<std::string> queries;      // those that a model wrote
  std::string reasoning;                 // the verifier's
  std::optional<double> escalated_from;  // the first verifier's support, if another decided
  std::optional<BeliefNode> belief_tree;
  std::string premise;  // what the verifier read; empty if that was nothing, or several things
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
  std::vector<CheckedClaim> irrelevant;  // off the question, so not judged
  bool title_fallback = false;           // no document has its title, so all were searched

  ClaimCounts counts() const;
  // That of the weakest claim.
  std::optional<double> support() const;
};

}  // namespace assay
