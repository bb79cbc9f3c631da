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

const Pattern answer_frame(
    "(?:the (?:correct |short )?answer is|it(?: is|'s| was)(?= (?:(?-i:\\p{Lu})|\\d)[^ ]{0,30}(?: "
    "[^ ]{1,30})?$)):? ");
const Pattern yes_or_no("(?:yes|no)[.!]?$");

std::string_view without_stop(std::string_view text) {
  return text.substr(0, scan::skip_back(text, text.size(), [](char32_t code) {
                       return scan::is_one_of(code, U".!?。？！ ");
                     }));
}

// How many of these words, which follow the verb that opens a question, are its subject.
std::size_t subject_size(std::string_view text, const std::vector<Span>& words) {
  static const scan::WordSet pronouns("he i it she there they we you");
  static const scan::WordSet links("and of or");
  if (pronouns.has(words[0].of(text))) return 1;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const std::string_view word = words[i].of(text);
    const std::string_view before = words[i - 1].of(text);
    if (is_determiner(before) || links.has(before) || links.has(word) || is_capitalised(word) ||
        before.ends_with("'s") || before.ends_with("’s")) {
      continue;
    }
    const bool after_name = is_capitalised(before) && !is_determiner(words[0].of(text));
    if (after_name || is_finite_verb(word) || is_determiner(word) || is_preposition(word)) return i;
  }
  return words.size() - 1;
}

// "Is Oslo in Sweden" becomes "Oslo is in Sweden.", or "is not".
std::optional<std::string> as_statement(std::string_view question, bool negated) {
  const std::string_view verb = scan::word_at(question, 0);
  const std::string_view rest = scan::trim(question.substr(verb.size()));
  const std::vector<Span> words = words_of(rest);
  if (!is_auxiliary(verb) || words.size() < 2 || question[verb.size()] != ' ') return std::nullopt;
  const std::size_t end = words[subject_size(rest, words) - 1].end;
  return fmt::format("{} {}{}{}.", capitalised(rest.substr(0, end)), scan::ascii_lower(verb),
                     negated ? " not" : "", rest.substr(end));
}

}  // namespace

std::string question_in(std::string_view prompt) {
  static const Pattern label("(?:question|q): ");
  static const Pattern asking("(?:in )?(?:who|what|when|where|which|how|why|whose)\\b");
  static const Pattern asking_for_steps("how (?:to|(?:do|can|should) (?:I|you|we)) ");
  const std::vector<Span> sentences = split_sentences(prompt);
  for (const Span span : sentences | std::views::reverse) {
    std::string sentence = scan::on_one_line(span.of(prompt));
    sentence.erase(0, label.prefix_of(sentence));
    if (asking_for_steps.opens(sentence)) return "";
    if (sentence.ends_with('?') || sentence.ends_with("？") || sentence.ends_with("か。"))
      return sentence;
    // People type a query without its mark.
    const bool asks = asking.opens(sentence) || is_auxiliary(scan::word_at(sentence, 0));
    if (sentences.size() == 1 && asks) return std::string(without_stop(sentence)) + "?";
  }
  return "";
}

bool is_bare_answer(std::string_view text) {
  constexpr std::size_t most_words = 12;
  constexpr std::size_t most_unspaced_bytes = 30;
  static const Pattern unspaced_verb("[是在有了はが]|[\\p{Han}]于");
  if (answer_frame.opens(text) || yes_or_no.opens(text)) return true;
  // "We only ship by sea" is a sentence, whatever its verb.
  static const Pattern personal_clause("(?:I|we|you|he|she|they) (?!and |or )(?-i:\\p{Ll})");
  if (personal_clause.opens(text)) return false;
  if (scan::is_unspaced(scan::char_before(text, text.size()).code)) {
    return text.size() <= most_unspaced_bytes && !unspaced_verb.occurs_in(text);
  }
  // "to guard the border" has a verb, but goes on from the question.
  static const scan::WordSet pronouns("he her his it its she their they");
  const bool goes_on = scan::is_lower(scan::char_at(text, 0).code) && subject_of(text).empty() &&
                       !pronouns.has(scan::word_at(text, 0));
  return goes_on || (words_of(text).size() <= most_words && !has_verb(text));
}

std::string join_answer(std::string_view question, std::string_view answer) {
  answer.remove_prefix(answer_frame.prefix_of(answer));
  if (yes_or_no.opens(answer)) {
    const bool negated = scan::ascii_lower(answer).starts_with("no");
    if (auto statement = as_statement(without_stop(question), negated)) return *statement;
  }
  return fmt::format("{} {}", capitalised(question), answer);
}

}  // namespace assay
