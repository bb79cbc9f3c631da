#include "assay/judge/guesses.h"

#include <algorithm>
#include <ranges>

#include "assay/text/scan.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

const scan::WordSet alternatives("or / - 或");
const scan::WordSet joints("and 和");
const scan::WordSet hedges("alternatively could either maybe might perhaps possibly");

const scan::WordSet linking_verbs("are had has is was were");
constexpr std::size_t longest_guess = 3;
constexpr std::size_t most_asides = 2;  // as in "Austin, Texas, USA"

// What lies between two marks or conjunctions.
struct Phrase {
  std::string opener;  // the mark or conjunction before it
  std::size_t sentence = 0;
  bool has_answer = false;
  bool is_hedged = false;
  std::vector<const Word*> news;  // its content, but for the answer and the question's words
  std::size_t rivals = 0;         // the news of the answer's kind
  bool opens_with_rival = false;
  bool ends_with_rival = false;
  std::size_t subject_words = 0;  // the news before a linking verb
  std::size_t news_before_answer = 0;
  std::size_t news_after_answer = 0;

  bool is_empty() const { return news.empty() && !has_answer; }

  void add_content(const Word& word, bool is_rival) {
    if (is_empty()) opens_with_rival = is_rival;
    ends_with_rival = is_rival;
    if (word.is_given) return;
    news.push_back(&word);
    ++(has_answer ? news_after_answer : news_before_answer);
    if (is_rival) ++rivals;
  }

  bool is_bare_guess() const {
    const bool is_clause = subject_words > 0 && subject_words < news.size();
    return !has_answer && !is_clause && rivals > 0 && rivals == news.size() &&
           rivals <= longest_guess;
  }
};

bool is_of_kind(const Word& word, const Word& answer) {
  if (answer.is_quantity()) {
    const auto is_time = [](const Word& next) { return !next.dates.empty() || is_year(next.text); };
    return word.is_quantity() && is_time(word) == is_time(answer);
  }
  return !word.is_quantity();
}

void break_at(const Word& word, std::vector<Phrase>& phrases) {
  Phrase& phrase = phrases.back();
  const bool ends_sentence = word.text == ".";
  if (ends_sentence || !phrase.is_empty())
    phrases.push_back({word.text, phrase.sentence + (ends_sentence ? 1 : 0)});
  else if (alternatives.has(word.text))
    phrase.opener = word.text;
}

std::vector<Phrase> phrases_of(const Words& said, const std::vector<Span>& matches) {
  const Word& answer = said[matches.front().begin];
  // The capital of a sentence's first word says nothing.
  const bool is_name = !answer.is_quantity() && answer.has_capital && matches.front().begin > 0;
  std::vector<Phrase> phrases(1);
  for (std::size_t i = 0; i < said.size(); ++i) {
    const Word& word = said[i];
    Phrase& phrase = phrases.back();
    if (std::ranges::any_of(matches,
                            [&](Span match) { return i >= match.begin && i < match.end; })) {
      phrase.has_answer = true;
      phrase.ends_with_rival = false;
    } else if (word.is_mark || alternatives.has(word.text) || joints.has(word.text)) {
      break_at(word, phrases);
    } else if (word.has_content() && (!word.is_given || word.has_capital == is_name)) {
      phrase.add_content(word, is_of_kind(word, answer) && (!is_name || word.has_capital));
    } else {
      phrase.is_hedged = phrase.is_hedged || hedges.has(word.text);
      if (linking_verbs.has(word.text)) phrase.subject_words = phrase.news.size();
    }
  }
  return phrases;
}

// "He was born in Rome" beside "He was born in Paris": the same words, but for the answer.
bool is_parallel(const Phrase& other, const Phrase& own) {
  if (other.has_answer || other.news.size() <= own.news.size() ||
      other.news.size() > own.news.size() + longest_guess)
    return false;
  const bool has_frame = std::ranges::all_of(own.news, [&](const Word* word) {
    return std::ranges::count(other.news, word->text, &Word::text) > 0;
  });
  return has_frame &&
         other.rivals - std::min(other.rivals, own.rivals) == other.news.size() - own.news.size();
}

// Names or numbers in a row, with no other word to make a sentence of them.
bool is_heap(const Phrase& own, const Words& said, bool is_quantity) {
  return own.rivals == own.news.size() && own.rivals > (is_quantity ? 0 : longest_guess - 1) &&
         std::ranges::all_of(said,
                             [](const Word& word) { return word.is_mark || word.has_content(); }) &&
         (is_quantity || std::ranges::all_of(own.news, &Word::has_capital));
}

using Place = std::vector<Phrase>::const_iterator;

// True if `other` is in one list with the answer: nothing but guesses, or a unit, lies between
// them.
bool is_listed_with(Place other, Place own) {
  const auto is_item = [](const Phrase& each) { return each.has_answer || each.is_bare_guess(); };
  return (other > own ? own->news_after_answer : own->news_before_answer) <= 1 &&
         std::all_of(std::min(other, own) + 1, std::max(other, own), is_item);
}

// Right before or after "or".
bool is_alternative(Place other, Place own) {
  if (other == own + 1) return alternatives.has(other->opener) && other->opens_with_rival;
  return other + 1 == own && alternatives.has(own->opener) && other->ends_with_rival;
}

}  // namespace

bool is_among_guesses(const Words& said, const std::vector<Span>& matches) {
  const std::vector<Phrase> phrases = phrases_of(said, matches);
  const bool is_quantity = said[matches.front().begin].is_quantity();
  // Not the first word or two of one that was cut off.
  const std::size_t last_sentence =
      std::ranges::find_if_not(std::views::reverse(phrases), &Phrase::is_empty)->sentence;
  const auto own = std::ranges::find_if(phrases, [&](const Phrase& phrase) {
    return phrase.has_answer && (phrase.sentence < 2 || phrase.sentence == last_sentence);
  });
  if (own == phrases.end()) return true;
  if (last_sentence == 0 && own->sentence == 0 && is_heap(*own, said, is_quantity)) return true;

  std::size_t asides = 0;
  for (auto other = phrases.begin(); other != phrases.end(); ++other) {
    if (other->has_answer) continue;
    const bool is_listed = is_listed_with(other, own);
    if (is_listed && is_alternative(other, own)) return true;
    const bool follows = is_listed && other == own + 1;
    if (other->sentence != own->sentence && !own->news.empty() && is_parallel(*other, *own))
      return true;
    const bool is_description = !is_listed && !other->is_hedged && other->sentence == own->sentence;
    if (!other->is_bare_guess() || is_description) continue;
    // Only the first of a row of names can be the answer, so the rest win nothing.
    const bool is_aside = other > own && other->opener == "," && !other->is_hedged && !is_quantity;
    if (is_aside
            ? ++asides > most_asides
            : other->is_hedged || follows || own->news.empty() || alternatives.has(other->opener))
      return true;
  }
  return false;
}

}  // namespace assay
