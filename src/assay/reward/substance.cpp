#include "assay/reward/substance.h"

#include <algorithm>

#include "assay/check/claims/grammar.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t most_words_of_item = 4;

}  // namespace

Terms telling_terms(std::string_view text) {
  static const Terms vague = content_terms(
      "after all background before bio biography birth born called career certain describe did "
      "done during early either every everything exist explain fact famous figure give himself "
      "herself human important indeed individual itself known later life live made make man many "
      "more most much name neither no nor not notable one other overview own people person place "
      "please point several somebody someone something sometime somewhere summary tell thing time "
      "various very well woman work world write year");
  return without(content_terms(text), vague);
}

void add_terms(Terms& terms, const Terms& more) {
  Terms all;
  std::ranges::set_union(terms, more, std::back_inserter(all));
  terms = std::move(all);
}

bool is_closed_question(std::string_view sentence) {
  static const Pattern request("(?:can|could|would|will|do) you ");
  if (!sentence.ends_with('?') || request.opens(sentence)) return false;
  return is_auxiliary(scan::word_at(sentence, 0)) ||
         sentence.find(" or ") != std::string_view::npos;
}

Terms terms_given_by(std::string_view prompt) {
  std::string given;
  for (const Span sentence : split_sentences(prompt)) {
    if (!is_closed_question(sentence.of(prompt))) given.append(sentence.of(prompt)) += '\n';
  }
  return content_terms(given);
}

bool is_string_of_keywords(std::string_view text) {
  constexpr std::size_t longest_run = 14;
  std::size_t run = 0;
  return std::ranges::any_of(words_of(text), [&](Span word) {
    run = content_terms(word.of(text)).empty() ? 0 : run + 1;
    return run > longest_run;
  });
}

bool is_fragment(std::string_view text) {
  return words_of(text).size() <= 2 && !has_verb(text) &&
         text.find_first_of(":?") == std::string_view::npos &&
         !scan::is_unspaced(scan::char_at(text, 0).code);
}

bool names_something_new(std::string_view text, const Terms& known) {
  if (std::ranges::any_of(without(content_terms(text), known), is_number)) return true;
  return std::ranges::any_of(names_in(text), [&](Span name) {
    const Terms terms = telling_terms(name.of(text));
    // "US" may stand for "American".
    const bool is_initials = name.size() <= 3 && scan::is_upper(text[name.end - 1]);
    return name.begin > 0 && !is_initials && !terms.empty() && count_shared(terms, known) == 0;
  });
}

bool lists_something_new(std::string_view text, const Terms& known) {
  static const Pattern separator(",? (?:and|or) |[,;] ");
  std::vector<std::string_view> pieces;
  while (const auto next = separator.find(text)) {
    pieces.push_back(text.substr(0, next->begin));
    text.remove_prefix(next->end);
  }
  pieces.push_back(text);
  const auto is_item = [](std::string_view piece) {
    return words_of(piece).size() <= most_words_of_item && !telling_terms(piece).empty();
  };
  const auto is_new = [&](std::string_view piece) {
    return count_shared(telling_terms(piece), known) == 0;
  };
  // The first item ends a longer piece, so two short ones in a row make a list.
  for (std::size_t i = 1; i + 1 < pieces.size(); ++i) {
    if (is_item(pieces[i]) && is_item(pieces[i + 1]) && is_new(pieces[i]) != is_new(pieces[i + 1]))
      return true;
  }
  return false;
}

}  // namespace assay
