#include "assay/evidence/lookalikes.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "assay/text/term_sets.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

bool has_year(const Terms& terms) { return std::ranges::any_of(terms, is_year); }

bool is_part_of(TermSet part, TermSet whole) { return part != whole && (part & ~whole) == 0; }

bool look_alike(const Terms& one, const Terms& other) {
  const std::size_t common = count_shared(one, other);
  if (common == 0 || common == one.size() || common == other.size()) return false;
  return common > 1 || (has_year(one) && has_year(other));
}

void drop_documents(std::vector<Candidate>& candidates, const ClaimTerms& terms) {
  constexpr std::size_t most_compared = 8;
  std::map<TermSet, PassageRef> by_title;
  for (const Candidate& candidate : candidates)
    by_title.try_emplace(candidate.title, candidate.passage);
  std::vector<std::pair<TermSet, PassageRef>> best(by_title.begin(), by_title.end());
  std::ranges::stable_sort(best, std::greater(),
                           [&](const auto& entry) { return terms.weight_of(entry.first); });
  best.resize(std::min(best.size(), most_compared));

  std::erase_if(candidates, [&](const Candidate& candidate) {
    return std::ranges::any_of(best, [&](const auto& entry) {
      const auto& [title, passage] = entry;
      return is_part_of(candidate.title, title) && (title & ~candidate.reach()) != 0 &&
             look_alike(candidate.passage.title_terms(), passage.title_terms());
    });
  });
}

// What picks out a row: its words, its years and its first cell, but not its other figures.
TermSet key_of(const Candidate& row, const ClaimTerms& terms) {
  if ((row.own & terms.figures()) == 0) return row.own;
  const std::string_view text = row.passage->text;
  return row.own &
         (~terms.figures() | terms.found_in(content_terms(text.substr(0, text.find("; ")))));
}

void drop_rows(std::vector<Candidate>& candidates, const ClaimTerms& terms) {
  const auto is_row = [](const Candidate& candidate) {
    return candidate.passage->kind == UnitKind::table_row;
  };
  const auto table_of = [](const Candidate& row) {
    return std::tuple(row.passage.library, row.passage->document, row.passage->paragraph);
  };
  std::map<decltype(table_of({})), std::set<TermSet>> keys;
  for (const Candidate& candidate : candidates) {
    if (is_row(candidate)) keys[table_of(candidate)].insert(key_of(candidate, terms));
  }
  std::erase_if(candidates, [&](const Candidate& row) {
    if (!is_row(row)) return false;
    const TermSet key = key_of(row, terms);
    return std::ranges::any_of(keys[table_of(row)], [&](TermSet other) {
      const bool misses_year = (key & terms.years()) == 0 && (other & terms.years()) != 0;
      return is_part_of(key, other) || (misses_year && has_year(content_terms(row.passage->text)));
    });
  });
}

}  // namespace

void drop_lookalikes(std::vector<Candidate>& candidates, const ClaimTerms& terms) {
  drop_documents(candidates, terms);
  drop_rows(candidates, terms);
}

bool may_join(PassageRef one, PassageRef other, const ClaimTerms& terms) {
  const Terms& first = one.title_terms();
  const Terms& second = other.title_terms();
  if (!has_year(first) || !has_year(second) || !look_alike(first, second)) return true;
  const auto is_named = [&](const Terms& difference) {
    const TermSet named = terms.found_in(difference);
    return (has_year(difference) ? named & terms.years() : named) != 0;
  };
  return is_named(without(first, second)) && is_named(without(second, first));
}

bool is_of_another_year(PassageRef passage, const ClaimTerms& terms) {
  constexpr std::size_t nearby = 3;
  const auto names_year = [&](const Terms& stated) {
    return (terms.found_in(stated) & terms.years()) != 0;
  };
  if (terms.years() == 0 || !has_year(passage.title_terms()) || names_year(passage.title_terms()))
    return false;
  if (has_year(content_terms(passage->text))) return false;

  const std::vector<Passage>& passages = passage.library->passages();
  std::vector<std::size_t> around = headings_above(passages, passage.index);
  if (passage->lead_in) around.push_back(*passage->lead_in);
  for (std::size_t i = passage.index - std::min(passage.index, nearby); i < passage.index; ++i) {
    if (passages[i].document == passage->document && passages[i].paragraph == passage->paragraph)
      around.push_back(i);
  }
  return !names_year(content_terms(passage.document().section)) &&
         std::ranges::none_of(
             around, [&](std::size_t i) { return names_year(content_terms(passages[i].text)); });
}

}  // namespace assay
