#include "assay/evidence/premises.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "assay/text/pieces.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr std::size_t longest_title = 300;
constexpr std::size_t most_quotes = 4;
constexpr double least_news_to_quote = 0.1;

const scan::WordSet referring_words("he her his it its she that their these they this those");

// True if a sentence opens with a word that points back, also after a short phrase: "In 1934, she".
bool leans_on_earlier(std::string_view text) {
  constexpr std::size_t longest_opening = 40;
  const std::size_t comma = text.substr(0, longest_opening).find(", ");
  return referring_words.has(scan::word_at(text, 0)) ||
         (comma != std::string_view::npos && referring_words.has(scan::word_at(text, comma + 2)));
}

void append_sentence(std::string& text, std::string_view sentence) {
  // Titles, rows and list items have no stop of their own.
  if (scan::is_alnum(scan::char_before(text, text.size()).code)) text += '.';
  if (!text.empty()) text += ' ';
  text += sentence;
}

void append_heading(std::string& text, std::string_view heading) {
  const std::vector<Span> pieces = cut_into_pieces(heading, longest_title);
  if (!pieces.empty()) append_sentence(text, pieces.front().of(heading));
}

// A set of passages, each with those that it cannot be understood without.
class Selection {
 public:
  // Adds nothing and returns false if the whole would pass `most_bytes`. The first always fits.
  bool add(PassageRef passage, std::size_t most_bytes) {
    std::vector<PassageRef> fresh;
    std::size_t bytes = bytes_;
    for (const PassageRef needed : with_context(passage)) {
      if (std::ranges::count(passages_, needed) + std::ranges::count(fresh, needed) > 0) continue;
      fresh.push_back(needed);
      bytes += needed->text.size() + 1;
    }
    if (bytes > most_bytes && !passages_.empty()) return false;
    passages_.insert(passages_.end(), fresh.begin(), fresh.end());
    bytes_ = bytes;
    return true;
  }

  // Grows outwards from each of `centres` in turn, one passage at a time.
  void add_neighbours(std::span<const PassageRef> centres, std::size_t most_bytes) {
    struct Front {
      PassageRef edge;
      bool forwards;
    };
    std::vector<Front> fronts;
    for (const PassageRef centre : centres)
      fronts.insert(fronts.end(), {{centre, false}, {centre, true}});
    while (!fronts.empty()) {
      std::vector<Front> open;
      for (const auto& [edge, forwards] : fronts) {
        const PassageRef next = edge.sibling(forwards ? edge.index + 1 : edge.index - 1);
        // The next row of a table is about something else, in the same words.
        if (next.index < edge.library->passages().size() && next->document == edge->document &&
            next->kind != UnitKind::table_row && add(next, most_bytes)) {
          open.push_back({next, forwards});
        }
      }
      fronts = open;
    }
  }

  std::string text(std::span<const Shelf> shelves) {
    std::ranges::sort(passages_, {}, [&](const PassageRef& passage) {
      return std::pair(std::ranges::find(shelves, passage.library, &Shelf::library), passage.index);
    });
    std::string text;
    const Document* last = nullptr;
    for (const PassageRef passage : passages_) {
      const Document& document = passage.document();
      if (!last || last->title != document.title) append_heading(text, document.title);
      if (last != &document) append_heading(text, document.section);
      last = &document;
      if (document.title.find(passage->text) == std::string::npos)
        append_sentence(text, passage->text);
    }
    return text;
  }

 private:
  static std::vector<PassageRef> with_context(PassageRef passage) {
    constexpr std::size_t farthest_antecedent = 12;
    std::vector<PassageRef> needed = {passage};
    for (const std::size_t heading : headings_above(passage.library->passages(), passage.index)) {
      needed.push_back(passage.sibling(heading));
    }
    if (passage->lead_in) needed.push_back(passage.sibling(*passage->lead_in));
    if (!leans_on_earlier(passage->text)) return needed;
    for (std::size_t back = 1; back <= std::min(passage.index, farthest_antecedent); ++back) {
      const PassageRef earlier = passage.sibling(passage.index - back);
      if (earlier->document != passage->document) break;
      if (leans_on_earlier(earlier->text)) continue;
      needed.push_back(earlier);
      break;
    }
    return needed;
  }

  std::vector<PassageRef> passages_;
  std::size_t bytes_ = 0;
};

// With no word in common, a paraphrase may still be there: the openings of the documents stand in.
std::vector<Match> openings(std::span<const Shelf> shelves, std::size_t count) {
  std::vector<Match> matches;
  for (const Shelf& shelf : shelves) {
    const std::vector<Passage>& passages = shelf.library->passages();
    for (std::size_t i = 0; i < passages.size() && matches.size() < count; ++i) {
      const bool opens = i == 0 || passages[i].document != passages[i - 1].document;
      if (opens && shelf.holds(passages[i].document)) matches.push_back({{shelf.library, i}});
    }
  }
  return matches;
}

// Every passage, or none if they have more than `most_bytes`.
std::vector<PassageRef> all_within(std::span<const Shelf> shelves, std::size_t most_bytes) {
  std::vector<PassageRef> all;
  std::size_t bytes = 0;
  for (const Shelf& shelf : shelves) {
    const std::vector<Passage>& passages = shelf.library->passages();
    for (std::size_t i = 0; i < passages.size() && bytes < most_bytes; ++i) {
      if (!shelf.holds(passages[i].document)) continue;
      bytes += passages[i].text.size() + 1;
      all.push_back({shelf.library, i});
    }
  }
  return bytes < most_bytes ? all : std::vector<PassageRef>();
}

}  // namespace

std::vector<Premise> select_premises(std::span<const Shelf> shelves, std::string_view claim,
                                     std::span<const Scope> scopes) {
  const std::size_t count = std::ranges::max(scopes, {}, &Scope::matches).matches;
  std::vector<Match> matches = rank_passages(shelves, claim, count);
  const bool shares_terms = !matches.empty();
  if (!shares_terms) matches = openings(shelves, count);
  if (matches.empty()) return {};

  std::vector<Premise> premises;
  for (const Scope& scope : scopes) {
    Selection selection;
    std::vector<PassageRef> centres;
    Premise premise{.shares_terms = shares_terms,
                    .is_of_another_year = matches[0].is_of_another_year};
    for (const auto& [passage, news, is_of_another_year] : matches) {
      if (centres.size() == scope.matches) break;
      if (!centres.empty() && news < scope.least_news) continue;
      if (!selection.add(passage, scope.bytes)) continue;
      if (centres.empty() || (news >= least_news_to_quote && premise.quotes.size() < most_quotes)) {
        premise.quotes.push_back(passage);
      }
      centres.push_back(passage);
    }
    selection.add_neighbours(centres, scope.bytes_with_neighbours);
    for (const PassageRef passage : all_within(shelves, scope.bytes_read_whole))
      selection.add(passage, std::numeric_limits<std::size_t>::max());
    premise.text = selection.text(shelves);
    premises.push_back(std::move(premise));
  }
  return premises;
}

}  // namespace assay
