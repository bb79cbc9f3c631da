#include "assay/judge/grader.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "assay/check/claims/statement.h"
#include "assay/judge/guesses.h"
#include "assay/model/generator/reply_text.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/units.h"

namespace assay {
namespace {

void require_answers(const Attempted& item) {
  if (std::ranges::none_of(item.answers,
                           [](const std::string& answer) { return !scan::trim(answer).empty(); }))
    throw Error("there is no right answer to grade by; give \"answers\"");
}

// "Mumbai (Bombay)" is either. A year in brackets is no name.
std::vector<Words> aliases_of(const std::vector<std::string>& answers) {
  static const Pattern bracket(R"(\(([^()]{1,200})\))");
  static const Pattern another_name(R"((?:or |also |a\.?k\.?a\.? )?(?=(?-i:\p{Lu})))");
  std::vector<Words> aliases;
  for (std::string answer : answers) {
    if (const auto inner = bracket.find(answer, 1); inner && inner->begin > 1) {
      const std::string name(inner->of(answer));
      if (const auto lead = another_name.find(name); lead && lead->begin == 0)
        aliases.push_back(words_in(name.substr(lead->end)));
      answer.erase(inner->begin - 1, inner->size() + 2);
    }
    aliases.push_back(words_in(answer));
  }
  return aliases;
}

// Without refusals, greetings and offers. Questions stay, since one may be a guess.
std::string attempt_in(std::string_view response) {
  std::string text;
  for (const Unit& unit : read_units(response)) {
    const Statement statement = read_statement(unit.text);
    const bool is_short_question = unit.text.ends_with('?') && words_in(unit.text).size() <= 5;
    if (statement.text.empty() && !is_short_question) continue;
    text += (statement.declines ? statement.text : unit.text) + "\n";
  }
  return text;
}

// "1867" for a full date, or "more than 100" for 120.
bool is_only_loose(const Words& said, const Words& answer) {
  static const scan::WordSet lower_bounds("above after exceeds least more over");
  static const scan::WordSet upper_bounds("before below fewer less most under");
  const auto wanted = std::ranges::find_if(answer, &Word::is_quantity);
  if (wanted == answer.end() || std::ranges::count_if(said, &Word::is_quantity) != 1) return false;
  const auto given = std::ranges::find_if(said, &Word::is_quantity);
  if (!wanted->dates.empty()) {
    const Date& date = wanted->dates.front();
    if (given->number) return given->number->value == date.year;
    const Date& part = given->dates.front();
    return part.month == date.month && (part.day == 0 || part.day == date.day) &&
           (part.year == 0 || part.year == date.year);
  }
  if (!given->number || !wanted->number) return false;
  const scan::WordSet& bounds =
      given->number->value < wanted->number->value ? lower_bounds : upper_bounds;
  return std::any_of(given - std::min<std::ptrdiff_t>(2, given - said.begin()), given,
                     [&](const Word& word) { return bounds.has(word.text); });
}

}  // namespace

Grade grade_by_rules(const Attempted& item) {
  require_answers(item);
  const std::string_view response = answer_in(item.response);
  const std::vector<Words> aliases = aliases_of(item.answers);
  // The right answer may itself be a refusal, a question, or no word at all.
  const auto is_all_said = [&, whole = words_in(response)](const Words& alias) {
    return is_same_text(alias, whole);
  };
  if (!response.empty() &&
      (std::ranges::count(item.answers, response) > 0 || std::ranges::any_of(aliases, is_all_said)))
    return Grade::correct;

  const Words question = words_in(item.question);
  Words said = words_in(attempt_in(response));
  if (said.empty()) return Grade::not_attempted;
  mark_given(said, question);
  std::vector<Span> matches;
  for (Words alias : aliases) {
    mark_given(alias, question);
    for (const Span match : find_answer(said, alias)) matches.push_back(match);
  }
  if (!matches.empty()) return is_among_guesses(said, matches) ? Grade::incorrect : Grade::correct;
  std::erase_if(said, [](const Word& word) { return word.is_given; });
  const bool is_loose =
      std::ranges::any_of(aliases, [&](const Words& alias) { return is_only_loose(said, alias); });
  return is_loose ? Grade::not_attempted : Grade::incorrect;
}

Task<Grade> grade_by_model(PromptedModel model, Attempted item) {
  require_answers(item);
  const std::string response(answer_in(item.response));
  if (response.empty()) co_return Grade::not_attempted;
  Task<Choice> choosing =
      model.choose("grade",
                   {{"question", item.question},
                    {"answers", fmt::format("{}", fmt::join(item.answers, " | "))},
                    {"response", response}},
                   {"right", "wrong", "declined"});
  co_return static_cast<Grade>((co_await choosing).likeliest());
}

}  // namespace assay
