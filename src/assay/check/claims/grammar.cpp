#include "assay/check/claims/grammar.h"

#include <algorithm>
#include <map>

#include "assay/text/abbreviations.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

const WordSet auxiliaries(
    "is are was were has have had does do did can cannot could will would may might must should "
    "shall isn't aren't wasn't weren't doesn't don't didn't can't won't hasn't haven't");
const WordSet irregular_verbs(
    "became began bought broke brought built came chose drew drove fell felt flew fought found "
    "gave "
    "got grew held kept knew lay led left lost made met paid ran rose said sang sat saw sent sold "
    "spent spoke stood struck taught thought threw told took went won wrote");
const WordSet present_verbs(
    "accept allow appear become begin belong boast cause close come connect consist contain cost "
    "cover depend describe employ end feature flow get give go grow help hold include increase "
    "involve lead lie live look make mean measure need occur offer open operate produce provide "
    "receive reduce refer remain require run say seem sell serve show sit stand start take use "
    "weigh work mention recommend suggest specialize specialise discuss highlight explain report");
const WordSet prepositions(
    "about above across after against along among around as at before behind below between by "
    "despite during for from in inside into near of on outside over since through throughout to "
    "under until upon with within without");
const WordSet determiners("a an the");
const WordSet clause_openers(
    "although because born if once though today unless when whereas while later now currently");
const WordSet non_subjects(
    "all another any both each he her here his how i it its many most my no none one other others "
    "our she "
    "some that their there these they this those we what when where which who whom whose why you "
    "your");
const WordSet commands(
    "add allow answer apply ask avoid bake check choose click combine cook cut describe drain "
    "enter "
    "explain give heat "
    "keep let list make mix name open place pour preheat press put remove select serve set start "
    "stir "
    "summarise summarize take tell try turn use wait write");
const WordSet adverbs("also already always later never now often once only still then");
const WordSet name_particles("al bin da de del der di du la le van von");
const WordSet pronouns_that_follow("her him his its their them");

bool is_adverb(std::string_view word) {
  return adverbs.has(word) || (word.ends_with("ly") && !is_capitalised(word) && word != "family");
}

bool is_common_word(std::string_view word) {
  return is_preposition(word) || is_determiner(word) || is_auxiliary(word) || adverbs.has(word) ||
         non_subjects.has(word) || commands.has(word) || clause_openers.has(word) ||
         is_typical_first_word(word);
}

// Only a space lies between them, or the stop of an initial or a title.
bool are_joined(std::string_view text, Span first, Span second) {
  const std::string_view gap = Span{first.end, second.begin}.of(text);
  return gap == " " || gap == " & " || (gap == ". " && first.size() <= 4);
}

bool is_verb_at(std::string_view text, const std::vector<Span>& words, std::size_t i) {
  const std::string_view word = words[i].of(text);
  if (i == 0 || is_capitalised(word) || is_determiner(words[i - 1].of(text))) return false;
  if (is_finite_verb(word)) return true;
  // An unknown word in -s is a verb after a name, or before an object.
  if (word.ends_with("izes") || word.ends_with("ifies")) return word != "prizes" && word != "sizes";
  if (!word.ends_with('s') || word.ends_with("ss") || is_common_word(word) ||
      i + 1 == words.size()) {
    return false;
  }
  const std::string_view next = words[i + 1].of(text);
  if (is_finite_verb(next) || !are_joined(text, words[i], words[i + 1])) return false;
  return is_capitalised(words[i - 1].of(text)) || is_determiner(next) ||
         pronouns_that_follow.has(next);
}

}  // namespace

std::vector<Span> words_of(std::string_view text) {
  const auto is_mark = [](char32_t code) { return !is_alnum(code); };
  std::vector<Span> words;
  for (std::size_t at = skip(text, 0, is_mark); at < text.size();) {
    const std::size_t end = skip(text, at, [](char32_t code) { return !is_space(code); });
    words.push_back({at, skip_back(text, end, is_mark)});
    at = skip(text, end, is_mark);
  }
  return words;
}

bool is_auxiliary(std::string_view word) { return auxiliaries.has(word); }
bool is_preposition(std::string_view word) { return prepositions.has(word); }
bool is_determiner(std::string_view word) { return determiners.has(word); }
bool is_capitalised(std::string_view word) { return is_upper(char_at(word, 0).code); }

bool is_finite_verb(std::string_view word) {
  if (is_capitalised(word)) return false;
  if (is_auxiliary(word) || irregular_verbs.has(word) || present_verbs.has(word)) return true;
  if (word.ends_with('s')) return present_verbs.has(word.substr(0, word.size() - 1));
  return word.size() > 3 && word.ends_with("ed") && !word.ends_with("eed") && word != "hundred" &&
         word.find('-') == std::string_view::npos;
}

bool has_verb(std::string_view text) {
  const std::vector<Span> words = words_of(text);
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (is_verb_at(text, words, i)) return true;
  }
  return false;
}

std::string in_singular(std::string_view predicate) {
  const std::vector<Span> words = words_of(predicate.substr(0, 60));
  const auto verb =
      std::ranges::find_if(words, [&](Span word) { return !is_adverb(word.of(predicate)); });
  std::string result(predicate);
  if (verb == words.end()) return result;
  static const std::map<std::string_view, std::string_view> irregular = {
      {"are", "is"},  {"aren't", "isn't"}, {"do", "does"},  {"don't", "doesn't"},
      {"go", "goes"}, {"have", "has"},     {"were", "was"}, {"discuss", "discusses"}};
  if (const auto form = irregular.find(verb->of(predicate)); form != irregular.end()) {
    return result.replace(verb->begin, verb->size(), form->second);
  }
  return present_verbs.has(verb->of(predicate)) ? result.insert(verb->end, "s") : result;
}

std::size_t main_clause_start(std::string_view sentence) {
  const std::string_view first = word_at(sentence, 0);
  const bool is_participle = first.size() > 5 &&
                             (first.ends_with("ed") || first.ends_with("ing")) &&
                             is_lower(char_at(sentence, first.size() + 1).code);
  const bool is_adverbial = first.ends_with("ly") && char_at(sentence, first.size()).code == ',';
  if (!is_preposition(first) && !clause_openers.has(first) && !is_participle && !is_adverbial) {
    return 0;
  }
  constexpr std::size_t longest_opening = 120;
  const std::string_view opening = sentence.substr(0, longest_opening);
  for (std::size_t at = 0; (at = opening.find(", ", at)) != std::string_view::npos;) {
    at += 2;
    // Not the comma of "July 4, 1934," or "Warsaw, Poland,".
    const std::string_view next = word_at(sentence, at);
    if (char_at(sentence, at + next.size()).code != ',' || non_subjects.has(next)) return at;
  }
  // "In 1903 she won" has no comma.
  const std::vector<Span> words = words_of(opening);
  return words.size() > 2 && is_digit(char_at(opening, words[1].begin).code) ? words[2].begin : 0;
}

std::string_view subject_of(std::string_view sentence) {
  constexpr std::size_t most_words = 7;
  constexpr std::size_t enough_bytes = 200;
  const std::string_view clause = sentence.substr(main_clause_start(sentence), enough_bytes);
  const std::vector<Span> words = words_of(clause);
  if (words.size() < 2) return "";
  const std::string_view first = word_at(clause, words[0].begin);
  if (is_common_word(first) && !is_determiner(first)) return "";
  for (std::size_t i = 1; i < std::min(words.size(), most_words + 1); ++i) {
    const std::string_view word = words[i].of(clause);
    const bool ends_phrase = !is_capitalised(word) && (is_adverb(word) || non_subjects.has(word) ||
                                                       (is_preposition(word) && word != "of"));
    if (ends_phrase && is_determiner(words[i - 1].of(clause))) continue;
    if (ends_phrase || !are_joined(clause, words[i - 1], words[i]) ||
        is_verb_at(clause, words, i)) {
      return has_verb(clause) ? Span{words[0].begin, words[i - 1].end}.of(clause) : "";
    }
  }
  return "";
}

std::vector<Span> names_in(std::string_view sentence) {
  const std::vector<Span> words = words_of(sentence);
  std::vector<Span> names;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i].of(sentence);
    if (!is_capitalised(word) || word == "I" || is_calendar_word(word)) continue;
    if (i == 0 && is_common_word(word_at(word, 0))) continue;
    Span name = words[i];
    for (; i + 1 < words.size() && are_joined(sentence, words[i], words[i + 1]); ++i) {
      const std::string_view next = words[i + 1].of(sentence);
      if (is_capitalised(next)) {
        name.end = words[i + 1].end;
      } else if (!name_particles.has(next)) {
        break;
      }
    }
    for (const std::string_view possessive : {"'s", "’s"}) {
      if (name.of(sentence).ends_with(possessive)) name.end -= possessive.size();
    }
    names.push_back(name);
  }
  return names;
}

}  // namespace assay
