#include "assay/data/long_context.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <unordered_map>

#include "assay/base/hash.h"
#include "assay/base/progress.h"
#include "assay/check/claims/grammar.h"
#include "assay/text/pieces.h"
#include "assay/text/sentences.h"
#include "assay/text/term_sets.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t filler_bytes = 1500;
// A sample is short of its length by no more than this share.
constexpr double least_fill = 0.9;

struct Passage {
  std::string text;
  Terms terms;
  std::size_t tokens;  // with a line break
};

// What a passage must not speak of, lest it support or contradict the claim.
class Subject {
 public:
  explicit Subject(const std::string& claim) : terms_(content_terms(claim)) {
    for (const Span name : names_in(claim)) names_.push_back(content_terms(name.of(claim)));
    std::erase(names_, Terms());
  }

  bool is_touched_by(const Terms& terms) const {
    const auto has = [&](const std::string& term) {
      return std::ranges::binary_search(terms, term);
    };
    return 2 * std::ranges::count_if(terms_, has) >= std::ssize(terms_) ||
           std::ranges::any_of(names_,
                               [&](const Terms& name) { return std::ranges::all_of(name, has); });
  }

 private:
  Terms terms_;
  std::vector<Terms> names_;
};

class Padding {
 public:
  Padding(const std::vector<Document>& corpus, const PaddingOptions& options) {
    for (const Document& document : corpus) {
      for (const Span piece : cut_into_pieces(document.text, filler_bytes)) {
        const std::string text(piece.of(document.text));
        passages_.push_back(
            {text, content_terms(document.title + " " + text), options.count_tokens(text) + 1});
        for (const std::string& term : passages_.back().terms)
          holders_[term].push_back(passages_.size() - 1);
      }
    }
  }

  // Those most like the evidence. It takes their tokens from `room`.
  std::vector<std::string> for_claim(const std::string& claim, const std::string& evidence,
                                     std::size_t& room) const {
    const Subject subject(claim);
    std::vector<std::string> texts;
    for (const std::size_t index : by_likeness(evidence)) {
      const Passage& passage = passages_[index];
      if (passage.tokens > room || subject.is_touched_by(passage.terms) ||
          evidence.find(passage.text) != std::string::npos)
        continue;
      room -= passage.tokens;
      texts.push_back(passage.text);
    }
    return texts;
  }

 private:
  std::vector<std::size_t> by_likeness(const std::string& text) const {
    std::vector<double> scores(passages_.size());
    for (const std::string& term : content_terms(text)) {
      const auto found = holders_.find(term);
      if (found == holders_.end()) continue;
      const double rarity = std::log(static_cast<double>(passages_.size()) /
                                     static_cast<double>(found->second.size()));
      for (const std::size_t index : found->second) scores[index] += rarity;
    }
    std::vector<std::size_t> order(passages_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t each) { return scores[each]; });
    return order;
  }

  std::vector<Passage> passages_;
  std::unordered_map<std::string, std::vector<std::size_t>> holders_;
};

std::vector<std::string> parts_of(const Row& row, bool by_sentence) {
  std::vector<std::string> parts;
  for (const Document& document : query_of(row).context.value_or(std::vector<Document>())) {
    if (!by_sentence) parts.push_back(document.text);
    for (const Span sentence : by_sentence ? split_sentences(document.text) : std::vector<Span>())
      parts.emplace_back(sentence.of(document.text));
  }
  return parts;
}

// The parts keep their order: together at one depth, or each in its own stretch.
std::vector<std::string> hidden(const std::vector<std::string>& parts,
                                std::vector<std::string> padding, bool spreads,
                                std::uint64_t seed) {
  const std::size_t gaps = padding.size() + 1;
  std::ranges::sort(padding, {}, [&](const std::string& text) { return hash64(text, seed); });
  for (std::size_t i = parts.size(); i-- > 0;) {
    const std::size_t depth = random_index(seed, spreads ? i : 0, gaps);
    const std::size_t at = spreads ? (i * gaps + depth) / parts.size() : depth;
    padding.insert(padding.begin() + static_cast<std::ptrdiff_t>(at), parts[i]);
  }
  return padding;
}

}  // namespace

Rows padded(Rows claims, const std::vector<Document>& corpus, const PaddingOptions& options,
            Drops& drops) {
  const Padding padding(corpus, options);
  std::map<std::string, std::size_t> made;  // of each label
  Rows rows;
  Progress progress("Padding");
  for (Row& row : claims) {
    progress.update(static_cast<double>(rows.size()) / static_cast<double>(claims.size()), "");
    const std::string claim = as_text(&required_value(row, "claim"));
    required_value(row, "evidence");
    std::size_t& turn = made[as_text(field(row.fields, "label"))];
    const std::size_t length = options.lengths[turn % options.lengths.size()];
    const std::vector<std::string> parts = parts_of(row, options.spreads);
    const std::string evidence = fmt::format("{}", fmt::join(parts, "\n"));
    const std::size_t own = options.count_tokens(evidence);
    if (own > length) {
      drops.add(row, "its own evidence is longer than its length");
      continue;
    }
    std::size_t room = length - own;
    std::vector<std::string> others = padding.for_claim(claim, evidence, room);
    if (static_cast<double>(length - room) < least_fill * static_cast<double>(length)) {
      drops.add(row, "the corpus has too little to pad it with");
      continue;
    }
    ++turn;
    row.fields["evidence"] =
        hidden(parts, std::move(others), options.spreads, hash64(claim + evidence, options.seed));
    row.fields["length"] = length;
    rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace assay
