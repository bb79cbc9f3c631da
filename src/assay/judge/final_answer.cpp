#include "assay/judge/final_answer.h"

#include <algorithm>
#include <cmath>

#include "assay/check/claims/statement.h"
#include "assay/io/ascii.h"
#include "assay/judge/answer_words.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/units.h"

namespace assay {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

std::string with_each(std::string_view text, const Pattern& pattern, std::string_view by) {
  std::string result;
  std::string_view rest = text;
  while (const auto found = pattern.find(rest)) {
    result.append(rest.substr(0, found->begin)).append(by);
    rest.remove_prefix(found->end);
  }
  return result.append(rest);
}

std::string without_latex(std::string_view text) {
  static const Pattern fraction_bar(R"((?<=[0-9])\}\{(?=[0-9]))");
  static const Pattern markup(
      R"(\{,\}|\\[,!;()\[\]]|\^\{?\\circ\}?|\\(?:[dt]?frac|text(?:bf)?|math(?:bf|rm)|boxed)|\\?[$%]|[{}*€£])");
  return with_each(with_each(text, fraction_bar, "/"), markup, "");
}

// With "1/2" as one.
std::vector<Number> values_in(std::string_view text) {
  std::vector<Number> values;
  for (const Number& number : find_numbers(text)) {
    if (!values.empty() && number.value != 0 && number.span.begin == values.back().span.end + 1 &&
        text[values.back().span.end] == '/') {
      values.back().value /= number.value;
      values.back().span.end = number.span.end;
    } else {
      values.push_back(number);
    }
  }
  return values;
}

std::string_view boxed_in(std::string_view text) {
  constexpr std::string_view opening = "\\boxed{";
  const std::size_t at = text.rfind(opening);
  if (at == nowhere) return {};
  text.remove_prefix(at + opening.size());
  std::size_t end = 0;
  for (int depth = 1; end < text.size(); ++end) {
    if (text[end] == '{') ++depth;
    if (text[end] == '}' && --depth == 0) break;
  }
  return text.substr(0, end);
}

// What the response marks as its answer, to the end of that line. Empty if it marks none.
std::string_view marked_in(std::string_view response) {
  static const Pattern mark(
      R"((?:####|\b(?:answer|(?<!other |this |that |each |every |neither |no )(?:option|choice))\**(?: (?:is|would be|must be)\b\**:?|:)|答案[是为]?[:：]?)[\s*]{0,9})");
  if (const std::string_view boxed = boxed_in(response); !boxed.empty()) return boxed;
  std::string_view marked;
  while (const auto found = mark.find(response)) {
    response.remove_prefix(found->end);
    // "#### Step 2" is a heading.
    const bool is_heading = found->size() >= 4 && *(response.begin() - found->size()) == '#' &&
                            response.find('\n') < scan::trim(response).size();
    if (!is_heading) marked = response.substr(0, response.find('\n'));
  }
  return marked;
}

std::string letter_of(std::size_t index) { return {static_cast<char>('A' + index)}; }

// "B", "(B)" or "B. Paris", but not "A cat" or "B or C".
std::optional<std::size_t> opening_letter(std::string_view text, std::size_t choices) {
  static const Pattern letter(
      R"(^\s?(?:(?:option|choice) )?[(\[]?((?-i:[A-Z])|[a-z](?=\)|\.?\s?$))(?:[)\].:,。]|\s?$|\s[-–—(]|(?<!A|I)\s))");
  static const Pattern another(R"(^[)\],]{0,2}\s?(?:or|and|,|/)\s?[(\[]?(?-i:[A-J])\b)");
  const auto found = letter.find(text, 1);
  if (!found || another.opens(text.substr(found->end))) return std::nullopt;
  const std::size_t index = scan::ascii_lower(found->of(text)).front() - 'a';
  return index < choices ? std::optional(index) : std::nullopt;
}

// The one that the text names. Of "10 eV" and "10 eV or more", the longer counts.
std::optional<std::size_t> named_choice(std::string_view text,
                                        std::span<const std::string> choices) {
  const Words said = words_in(text);
  std::vector<std::size_t> named;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (ascii::trim(text, " \n.") == ascii::trim(choices[i], " \n.")) return i;
    if (!find_answer(said, words_in(choices[i])).empty()) named.push_back(i);
  }
  for (const std::size_t i : named) {
    if (std::ranges::all_of(
            named, [&](std::size_t other) { return choices[i].find(choices[other]) != nowhere; }))
      return i;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> as_number(std::string_view text) {
  const std::string plain(ascii::trim(without_latex(text)));
  const std::vector<Number> values = values_in(plain);
  if (values.size() != 1 || values[0].span != Span{0, plain.size()} ||
      !scan::is_digit(plain.back()))
    return std::nullopt;
  return values[0].value;
}

std::optional<double> final_number(std::string_view response) {
  const std::string marked = without_latex(marked_in(response));
  // "The answer is 9 * 2 = 18".
  const std::string_view result = std::string_view(marked).substr(marked.rfind('=') + 1);
  if (const auto values = values_in(result); !values.empty()) return values.front().value;
  const std::string plain = without_latex(response);
  std::vector<Number> values = values_in(plain);
  const auto is_in_words = [&](const Number& number) {
    return scan::is_letter(scan::char_at(plain, number.span.begin).code);
  };
  if (!std::ranges::all_of(values, is_in_words)) std::erase_if(values, is_in_words);
  return values.empty() ? std::nullopt : std::optional(values.back().value);
}

Grade grade_number(const Attempted& item) {
  if (std::ranges::none_of(item.answers,
                           [](const auto& answer) { return as_number(answer).has_value(); }))
    throw Error("the right answer is not a number; give one, or --grading short");
  const std::optional<double> given = final_number(item.response);
  const auto is_given = [&](const std::string& answer) {
    const std::optional<double> right = as_number(answer);
    return given && right && std::abs(*right - *given) <= 1e-9 * std::abs(*right);
  };
  if (std::ranges::any_of(item.answers, is_given)) return Grade::correct;
  return attempts(item.response) ? Grade::incorrect : Grade::not_attempted;
}

std::vector<std::string> choices_in(std::string_view prompt) {
  static const Pattern mark(R"((?:^|\s)\(?((?-i:[A-J]))[).:]\s)");
  std::vector<std::string> choices;
  for (std::string_view rest = prompt; const auto found = mark.find(rest);) {
    const std::string_view letter = mark.find(rest, 1).value_or(Span()).of(rest);
    if (letter == "A" && choices.size() < 2) choices.clear();
    const bool is_next = letter == letter_of(choices.size());
    if (is_next && !choices.empty()) {
      const std::size_t next = choices.back().find(found->of(rest));
      choices.back() = scan::trim(choices.back().substr(0, next));
    }
    rest.remove_prefix(found->end);
    if (is_next) choices.emplace_back(rest.substr(0, rest.find("\n\n")));
  }
  if (choices.size() < 2) return {};
  choices.back() = scan::trim(choices.back().substr(0, choices.back().find('\n')));
  return choices;
}

std::string with_choices(std::string_view question, std::span<const std::string> choices) {
  std::string text = std::string(question) + "\n";
  for (std::size_t i = 0; i < choices.size(); ++i)
    text += fmt::format("\n{}) {}", letter_of(i), choices[i]);
  return text;
}

std::optional<std::size_t> index_among(std::string_view answer,
                                       std::span<const std::string> choices) {
  const auto same = std::ranges::find(choices, answer);
  if (same != choices.end()) return same - choices.begin();
  if (const auto index = ascii::parse<std::size_t>(answer); index && *index < choices.size())
    return index;
  return opening_letter(answer, choices.size());
}

Pick pick_in(std::string_view response, std::span<const std::string> choices) {
  response = scan::trim(response);
  const std::string_view marked = marked_in(response);
  const std::string_view last_line = response.substr(response.rfind('\n') + 1);
  // A reply may also open with its letter and explain it, unless it goes through them all.
  const bool lists_all = !choices_in(response).empty();
  for (const std::string_view part :
       {marked, lists_all ? "" : response, lists_all ? "" : last_line}) {
    if (const auto index = opening_letter(without_latex(part), choices.size()))
      return {index, true};
    if (const auto index = named_choice(part, choices)) return {index};
    if (!marked.empty()) break;
  }
  return {};
}

bool attempts(std::string_view response) {
  const std::vector<Unit> units = read_units(response);
  return std::ranges::any_of(units, [](const Unit& unit) {
    const Statement statement = read_statement(unit.text);
    return !statement.text.empty();
  });
}

}  // namespace assay
