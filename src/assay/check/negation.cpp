#include "assay/check/negation.h"

#include <algorithm>

#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"
#include "assay/text/term_sets.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

// What a restatement has of the claim's terms, and the claim of its.
constexpr double share_of_claim = 0.9;
constexpr double share_of_sentence = 0.6;

struct Signed {
  Terms terms;            // sorted, without the negations' own
  Terms denied;           // the first after each negation
  bool may_deny = false;  // also in a way whose reach is unclear, as with "none of" or "without"
};

std::string first_term(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view word = scan::word_at(text, at);
    if (const Terms terms = content_terms(word); !terms.empty()) return terms.front();
    at += std::max(word.size(), scan::char_at(text, at).size);
  }
  return "";
}

Signed signed_terms(std::string_view text) {
  static const Pattern negation(
      R"(\b(?:not(?! (?:only|just|until|merely)\b)|never|rather than|instead of|no longer|cannot|(?-i:no)(?= )|(?:failed|fails|unable|refused|refuses) to|\w{1,6}n't)\b)");
  static const Pattern lack(R"(\b(?:without|nowhere|false)\b)");
  Signed result{.may_deny = is_negated(text) || lack.occurs_in(text)};
  std::string rest;
  for (auto found = negation.find(text); found; found = negation.find(text)) {
    rest += text.substr(0, found->begin);
    text.remove_prefix(found->end);
    result.denied.push_back(first_term(text));
  }
  result.terms = content_terms(rest.append(text));
  return result;
}

// One has a single negation, of a term that the other has, and the other has none.
bool denies(const Signed& one, const Signed& other) {
  return one.denied.size() == 1 && other.denied.empty() && !other.may_deny &&
         std::ranges::binary_search(other.terms, one.denied.front());
}

}  // namespace

bool differs_in_sign(std::string_view evidence, std::string_view claim) {
  const Signed claimed = signed_terms(claim);
  bool differs = false;
  for (const Span span : split_sentences(evidence)) {
    const Signed given = signed_terms(span.of(evidence));
    const std::size_t count = count_shared(claimed.terms, given.terms);
    const auto has_share = [&](double share, const Terms& terms) {
      return static_cast<double>(count) >= share * static_cast<double>(terms.size());
    };
    if (!has_share(share_of_claim, claimed.terms)) continue;
    differs = has_share(share_of_sentence, given.terms) &&
              (denies(claimed, given) || denies(given, claimed));
    if (!differs) break;
  }
  return differs;
}

}  // namespace assay
