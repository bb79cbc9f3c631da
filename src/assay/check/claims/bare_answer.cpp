#include "assay/check/claims/bare_answer.h"

#include <fmt/format.h>

#include <optional>
#include <ranges>

#include "assay/check/claims/grammar.h"
#include "assay/check/claims/statement.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"

namespace assay {
namespace {

const Pattern answer_frame("(?:the (?:correct |short )?answer is|it(?: is|'s| was)(?= (?:(?-i:\\p{Lu})|\\d)[^ ]{0,30}(?: [^ ]{1,30})?$)):? ");
const Pattern yes_or_no("(?:yes|no)\\b(?:,? (?:it|he|she|they|there) [^ ]{2,8}(?: not)?)?[.!]?$");

std::string_view without_stop(std::string_view text) {
  return text.substr(0, scan::skip_back(text, text.size(), [](char32_t code) {
    return scan::is_one_of(code, U".!?。？！ ");
  }));
}

// Where the subject of "was the tower built" ends, in the words after its auxiliary.
std::optional<std::size_t> subject_end(std::string_view rest) {
  const std::vector<Span> words = words_of(rest);
  if (words.size() < 2) return std::nullopt;
  static const scan::WordSet pronouns("he it she there they");
  if (pronouns.has(words[0].of(rest))) return words[0].end;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view word = words[i].of(rest);
    const std::string_view before = words[i - 1].of(rest);
    if (is_determiner(before) || is_preposition(before) || is_capitalised(word) || word == "of") continue;
    const bool after_name = is_capitalised(before) && !before.ends_with("'s") && !before.ends_with("’s");
    if (is_finite_verb(word) || word == "born" || is_determiner(word) || is_preposition(word) ||
        (after_name && !is_determiner(words[0].of(rest)))) {
      return words[i - 1].end;
    }
  }
  return std::nullopt;
}

// "was the tower built" becomes "The tower was built". `negation` follows the auxiliary.
std::optional<std::string> uninverted(std::string_view clause, std::string_view negation) {
  const std::string_view auxiliary = scan::word_at(clause, 0);
  if (!is_auxiliary(auxiliary) || scan::char_at(clause, auxiliary.size()).code != ' ') return std::nullopt;
  const std::string_view rest = clause.substr(auxiliary.size() + 1);
  const auto end = subject_end(rest);
  if (!end) return std::nullopt;
  return fmt::format("{} {}{}{}", capitalised(rest.substr(0, *end)), scan::ascii_lower(auxiliary), negation,
                     rest.substr(*end));
}

std::optional<std::string> as_statement(std::string_view question, std::string_view answer) {
  if (yes_or_no.opens(answer)) return uninverted(question, scan::ascii_lower(answer).starts_with("no") ? " not" : "");

  static const Pattern circumstance("(?:when|where|(?:in )?(?:what|which) year) ");
  if (const std::size_t size = circumstance.prefix_of(question)) {
    const auto clause = uninverted(question.substr(size), "");
    if (!clause) return std::nullopt;
    const std::string_view first = scan::word_at(answer, 0);
    if (!is_preposition(first)) return fmt::format("{} in {}", *clause, answer);
    return fmt::format("{} {}{}", *clause, scan::ascii_lower(first), answer.substr(first.size()));
  }
  static const Pattern thing("(?:who|what) ");
  const std::size_t size = thing.prefix_of(question);
  const std::string_view verb = scan::word_at(question, size);
  if (size == 0 || !is_finite_verb(verb) || size + verb.size() == question.size()) return std::nullopt;
  const std::string_view rest = question.substr(size + verb.size() + 1);
  if (!is_auxiliary(verb)) return fmt::format("{} {} {}", capitalised(answer), verb, rest);
  static const scan::WordSet copulas("is are was were");
  if (!copulas.has(verb) || !is_determiner(scan::word_at(rest, 0)) || has_verb(rest)) return std::nullopt;
  return fmt::format("{} {} {}", capitalised(rest), verb, answer);
}

}  // namespace

std::string question_in(std::string_view prompt) {
  static const Pattern label("(?:question|q): ");
  static const Pattern asking("(?:in )?(?:who|what|when|where|which|how|why|whose)\\b");
  const std::vector<Span> sentences = split_sentences(prompt);
  for (const Span span : sentences | std::views::reverse) {
    std::string sentence = scan::on_one_line(span.of(prompt));
    sentence.erase(0, label.prefix_of(sentence));
    if (sentence.ends_with('?') || sentence.ends_with("？") || sentence.ends_with("か。")) return sentence;
    // People type a query without its mark.
    const bool asks = asking.opens(sentence) || is_auxiliary(scan::word_at(sentence, 0));
    if (sentences.size() == 1 && asks) return std::string(without_stop(sentence)) + "?";
  }
  return "";
}

bool is_bare_answer(std::string_view text) {
  constexpr std::size_t most_words = 8;
  constexpr std::size_t most_unspaced_bytes = 30;
  static const Pattern unspaced_verb("[是在有了はが]|[\\p{Han}]于");
  if (answer_frame.opens(text) || yes_or_no.opens(text)) return true;
  if (scan::is_unspaced(scan::char_before(text, text.size()).code)) {
    return text.size() <= most_unspaced_bytes && !unspaced_verb.occurs_in(text);
  }
  return words_of(text).size() <= most_words && !has_verb(text);
}

std::string join_answer(std::string_view question, std::string_view answer) {
  answer.remove_prefix(answer_frame.prefix_of(answer));
  if (const auto statement = as_statement(without_stop(question), without_stop(answer))) {
    return *statement + ".";
  }
  return fmt::format("{} {}", capitalised(question), answer);
}

}  // namespace assay
