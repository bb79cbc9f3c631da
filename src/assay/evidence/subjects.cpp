#include "assay/evidence/subjects.h"

#include <algorithm>
#include <bit>
#include <set>

#include "assay/text/pattern.h"
#include "assay/text/term_sets.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

bool in_one_document(const Candidate& one, const Candidate& other) {
  return &one.passage.document() == &other.passage.document();
}

// It opens by saying what its title is, as in "The Orla mill is a…". A report or a FAQ does not.
bool is_about_its_title(PassageRef any) {
  constexpr std::size_t longest_subject = 200;
  static const Pattern definition(" (?:is|was|are|were) (?:an?|the|one) ");
  const std::vector<Passage>& passages = any.library->passages();
  const auto opening = std::find_if(
      std::ranges::lower_bound(passages, any->document, {}, &Passage::document), passages.end(),
      [](const Passage& each) { return each.kind != UnitKind::heading; });
  if (opening == passages.end() || opening->document != any->document) return false;
  const auto verb = definition.find(opening->text);
  if (!verb || verb->begin > longest_subject) return false;
  const std::string& title = any.document().title;
  const Terms name = content_terms(title.substr(0, title.find(" (")));
  return !name.empty() &&
         without(name, content_terms(opening->text.substr(0, verb->begin))).empty();
}

bool mentions(PassageRef any, PassageRef other) {
  const auto document_of = [&](std::size_t passage) { return any.sibling(passage)->document; };
  const Terms telling = without(other.title_terms(), any.title_terms());
  return std::ranges::any_of(telling, [&](const std::string& term) {
    return std::ranges::binary_search(any.library->postings(term).passages, any->document, {},
                                      document_of);
  });
}

}  // namespace

void drop_other_subjects(std::vector<Candidate>& candidates) {
  constexpr std::size_t most_named = 16;
  std::vector<Candidate> documents;
  std::ranges::unique_copy(candidates, std::back_inserter(documents), in_one_document);
  std::vector<PassageRef> named;
  TermSet names = 0;
  for (const Candidate& each : documents) {
    const auto in_claim = static_cast<std::size_t>(std::popcount(each.title));
    if (in_claim == 0 || in_claim < each.passage.title_terms().size()) continue;
    named.push_back(each.passage);
    names |= each.title;
  }
  if (named.size() > most_named || std::ranges::none_of(named, is_about_its_title)) return;

  std::set<const Document*> others;
  for (const Candidate& each : documents) {
    const auto is_linked = [&](PassageRef page) {
      return page.title_terms() == each.passage.title_terms() || mentions(page, each.passage) ||
             mentions(each.passage, page);
    };
    if ((each.title & ~names) == 0 && std::ranges::none_of(named, is_linked) &&
        is_about_its_title(each.passage))
      others.insert(&each.passage.document());
  }
  std::erase_if(candidates,
                [&](const Candidate& each) { return others.contains(&each.passage.document()); });
}

}  // namespace assay
