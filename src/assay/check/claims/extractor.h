#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "assay/async/task.h"
#include "assay/text/span.h"

namespace assay {

struct Response {
  std::string_view text;
  std::string_view prompt;   // the question that it answers, or empty
  std::string_view history;  // earlier turns of a chat: they only resolve references
  std::string_view title;    // what it is about, or empty
};

struct Claim {
  std::string text;                    // stands alone
  Span span;                           // where the response states it
  std::size_t sentence = 0;            // index into Extraction::sentences
  std::vector<std::string> citations;  // its marks, such as "[2]"
};

struct Extraction {
  std::vector<Span> sentences;
  std::vector<Claim> claims;
  bool abstained = false;  // a refusal, with no claims
};

// A response's claims, in parts that can each be awaited alone.
struct PendingClaims {
  static PendingClaims of(Extraction extraction);

  std::vector<Span> sentences;
  std::vector<Task<std::vector<Claim>>> parts;
  bool declines = false;       // it has a refusal
  bool drops_repeats = false;  // a claim counts only where it first stands
};

class Extractor {
 public:
  virtual ~Extractor() = default;
  virtual PendingClaims start(const Response& response) const = 0;
};

}  // namespace assay
