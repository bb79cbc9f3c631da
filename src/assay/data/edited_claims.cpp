#include "assay/data/edited_claims.h"

#include <algorithm>

#include "assay/base/hash.h"
#include "assay/check/claims/grammar.h"
#include "assay/check/claims/rules.h"
#include "assay/data/corpus.h"
#include "assay/judge/traces.h"
#include "assay/text/pattern.h"
#include "assay/text/pieces.h"
#include "assay/text/term_sets.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t passage_bytes = 1500;
constexpr std::size_t least_words = 6;
constexpr std::size_t most_words = 40;

struct SourceClaim {
  std::size_t document;
  std::string passage;
  Span sentence;  // of the passage
  std::string claim;
};

struct Swap {
  std::string from;
  std::string to;
};

struct Case {
  std::string claim;
  std::string evidence;
};

std::size_t count_of_text(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; ++at) ++count;
  return count;
}

std::string with(std::string text, const Swap& swap) {
  return text.replace(text.find(swap.from), swap.from.size(), swap.to);
}

std::vector<SourceClaim> facts_in(const Document& document, std::size_t number) {
  std::vector<SourceClaim> facts;
  for (const Span piece : cut_into_pieces(document.text, passage_bytes)) {
    const std::string passage(piece.of(document.text));
    for (Claim& claim :
         RulesExtractor::extract({.text = passage, .title = document.title}).claims) {
      const std::size_t words = count_words(claim.text);
      if (words >= least_words && words <= most_words)
        facts.push_back({number, passage, claim.span, std::move(claim.text)});
    }
  }
  return facts;
}

// Makes the two rows of one fact. `other` is any fact of the corpus.
class Editor {
 public:
  Editor(const SourceClaim& fact, const SourceClaim& other, std::uint64_t seed)
      : fact_(&fact), other_(&other), seed_(seed) {}

  struct Made {
    const char* edit;
    Case right;
    Case wrong;
    const char* label;
  };

  std::vector<Made> all() const {
    std::vector<Made> made;
    add_swap("number", number(), made);
    add_swap("month", month(), made);
    add_swap("name", name(), made);
    add_swap("negation", negation(), made);
    const Case own{fact_->claim, fact_->passage};
    std::string rest = fact_->passage;
    rest.erase(fact_->sentence.begin, fact_->sentence.size());
    if (count_words(rest) >= least_words && is_mostly_new(fact_->claim, rest))
      made.push_back({"dropped sentence", own, {fact_->claim, rest}, "unverifiable"});
    if (const std::string clause = other_clause(); !clause.empty()) {
      const std::string longer = fact_->claim.substr(0, fact_->claim.size() - 1) + ", and" + clause;
      made.push_back({"added clause", own, {longer, fact_->passage}, "unverifiable"});
    }
    return made;
  }

 private:
  static bool is_mostly_new(std::string_view text, std::string_view known) {
    const Terms terms = content_terms(text);
    return 2 * count_shared(terms, content_terms(known)) < terms.size();
  }

  std::size_t draw(std::uint64_t step, std::size_t count) const {
    return random_index(seed_, step, count);
  }

  std::optional<Swap> number() const {
    static const Pattern digits(R"((?<![\w.,-])[1-9]\d{0,3}(?![\w-]|[.,]\d))");
    const auto found = digits.find(fact_->claim);
    if (!found) return std::nullopt;
    const std::string from(found->of(fact_->claim));
    const int value = std::stoi(from);
    const int step = 1 + static_cast<int>(draw(1, 9));
    const bool falls = value > step + 1 && (value > 20 || draw(2, 2) == 0);
    return Swap{from, std::to_string(falls ? value - step : value + step)};
  }

  std::optional<Swap> month() const {
    // Not May or March, which are other words too.
    constexpr std::array months = {"January", "February",  "April",   "June",     "July",
                                   "August",  "September", "October", "November", "December"};
    for (std::size_t i = 0; i < months.size(); ++i) {
      if (fact_->claim.find(std::string(" ") + months.at(i) + " ") != std::string::npos)
        return Swap{months.at(i), months.at((i + 1 + draw(3, months.size() - 1)) % months.size())};
    }
    return std::nullopt;
  }

  // The last name of each, since the first is the subject, and of as many words.
  std::optional<Swap> name() const {
    const std::vector<Span> own = names_in(fact_->claim);
    const std::vector<Span> others = names_in(other_->claim);
    if (own.size() < 2 || others.size() < 2) return std::nullopt;
    Swap swap{std::string(own.back().of(fact_->claim)),
              std::string(others.back().of(other_->claim))};
    const bool fits =
        count_words(swap.from) == count_words(swap.to) && is_mostly_new(swap.to, fact_->passage);
    return fits ? std::optional(swap) : std::nullopt;
  }

  std::optional<Swap> negation() const {
    static const Pattern copula(R"( (?:is|was|are|were) \w{1,30})");
    const auto found = copula.find(fact_->claim);
    if (!found || is_negated(fact_->claim)) return std::nullopt;
    const std::string from(found->of(fact_->claim));
    return Swap{from, std::string(from).insert(from.rfind(' '), " not")};
  }

  // What the other fact says of its subject.
  std::string other_clause() const {
    const std::string_view subject = subject_of(other_->claim);
    if (subject.empty() || !other_->claim.starts_with(subject) || !fact_->claim.ends_with('.'))
      return "";
    const std::string clause = other_->claim.substr(subject.size());
    const std::vector<Span> words = words_of(clause);
    const bool fits = clause.starts_with(' ') && !words.empty() &&
                      is_finite_verb(words[0].of(clause)) && is_mostly_new(clause, fact_->passage);
    return fits ? clause : "";
  }

  void add_swap(const char* edit, const std::optional<Swap>& swap, std::vector<Made>& made) const {
    // What the passage says twice would still hold in one place.
    if (!swap || count_of_text(fact_->claim, swap->from) != 1 ||
        count_of_text(fact_->passage, swap->from) != 1 ||
        count_of_text(fact_->sentence.of(fact_->passage), swap->from) != 1 ||
        count_of_text(fact_->passage, swap->to) > 0)
      return;
    const std::array claims = {fact_->claim, with(fact_->claim, *swap)};
    const std::array passages = {fact_->passage, with(fact_->passage, *swap)};
    const std::size_t side = draw(4, 2);
    const Case right{claims.at(side), passages.at(side)};
    const Case wrong = draw(5, 2) == 0 ? Case{claims.at(1 - side), right.evidence}
                                       : Case{right.claim, passages.at(1 - side)};
    // Another name need not exclude the first.
    made.push_back(
        {edit, right, wrong, edit == std::string("name") ? "unsupported" : "contradicted"});
  }

  const SourceClaim* fact_;
  const SourceClaim* other_;
  std::uint64_t seed_;
};

}  // namespace

Rows edited_claims(const std::vector<Document>& corpus, std::size_t per_document,
                   std::uint64_t seed, Drops& drops) {
  std::vector<SourceClaim> facts;
  for (std::size_t i = 0; i < corpus.size(); ++i)
    std::ranges::move(facts_in(corpus[i], i), std::back_inserter(facts));
  std::ranges::stable_sort(facts, {}, [&](const SourceClaim& fact) {
    return std::pair(fact.document, hash64(fact.claim, seed));
  });
  Rows rows;
  std::vector<std::size_t> used(corpus.size());
  for (const SourceClaim& fact : facts) {
    if (used[fact.document] == per_document) continue;
    const std::uint64_t own_seed = hash64(fact.claim, seed);
    const SourceClaim& other = facts[random_index(own_seed, 0, facts.size())];
    const std::vector<Editor::Made> made = Editor(fact, other, own_seed).all();
    if (made.empty()) continue;
    const auto& [edit, right, wrong, label] = made[random_index(own_seed, 6, made.size())];
    const Document& document = corpus[fact.document];
    ++used[fact.document];
    for (const auto& [each, verdict] : {std::pair{&right, "supported"}, {&wrong, label}}) {
      rows.push_back(
          {{{"id", fmt::format("{}-{}-{}", document.source, used[fact.document], verdict)},
            {"claim", each->claim},
            {"evidence", Json::array({each->evidence})},
            {"label", verdict},
            {"edit", edit},
            {"source", document.source}},
           document.source});
    }
  }
  for (std::size_t i = 0; i < corpus.size(); ++i) {
    if (used[i] == 0) drops.add(row_of(corpus[i]), "the document has no sentence to edit");
  }
  return rows;
}

}  // namespace assay
