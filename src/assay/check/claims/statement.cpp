#include "assay/check/claims/statement.h"

#include <algorithm>

#include "assay/check/claims/phrases.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

bool is_question(std::string_view text) {
  const Span words{0, scan::skip_back(text, text.size(), [](char32_t code) {
                     return !scan::is_alnum(code) && !scan::is_one_of(code, U"\"”’'」)");
                   })};
  const std::string_view ending = text.substr(words.end);
  return ending.find('?') != std::string_view::npos ||
         ending.find("？") != std::string_view::npos || text.ends_with("か。");
}

bool is_opinion(std::string_view text) {
  static const Pattern aside(", in my (?:opinion|view)\\b");
  // A figure can be checked, whatever is thought of it.
  const bool hedged_taste = phrases::hedge.opens(text) && phrases::taste.occurs_in(text) &&
                            std::ranges::none_of(text, scan::is_digit);
  return hedged_taste || phrases::opinion.opens(text) || aside.occurs_in(text);
}

// What follows a turn such as ", but", after the first `skipped` bytes.
std::string_view after_turn(std::string_view text, std::size_t skipped) {
  text.remove_prefix(skipped);
  const auto turn = phrases::turn.find(text);
  return turn ? scan::trim(text.substr(turn->end)) : "";
}

// "Here is the answer: 1947" states "1947", and "Here are its side effects:" leads into a list.
std::string_view announced_in(std::string_view text) {
  const std::size_t colon = text.find(": ");
  if (!phrases::the_answer_itself.occurs_in(text.substr(0, colon))) return text;
  return colon == std::string_view::npos ? "" : text.substr(colon + 2);
}

// "X, but the passages do not say when" states X.
std::string without_asides(std::string_view text) {
  static const Pattern contrast("(?:,? but|[,;] (?:however,?|though|although|and)|;) ");
  std::string kept(text);
  if (const auto turn = contrast.find(text)) {
    const std::string_view rest = text.substr(turn->end);
    const bool declines = phrases::refusal.opens(rest) || phrases::gap_in_sources.opens(rest);
    if (declines && after_turn(rest, 0).empty())
      kept = std::string(text.substr(0, turn->begin)) + ".";
  }
  if (const auto frame = phrases::inner_frame.find(kept)) kept.erase(frame->begin, frame->size());
  return kept;
}

}  // namespace

Statement read_statement(std::string_view sentence) {
  static const Pattern concession("(?:while|although|though) ");
  static const Pattern rhetorical("did you know that ");
  const bool is_rhetorical = rhetorical.opens(sentence);
  if (is_question(sentence) && !is_rhetorical) return {};

  static const Pattern short_answer(
      "(?:yes|no), (?:it|he|she|they|there|you|I) [^ ]{2,8}(?: not)?[.!]?$");
  if (short_answer.opens(sentence)) return {.text = std::string(scan::word_at(sentence, 0)) + "."};

  Statement statement;
  std::string_view text = sentence;
  const auto declining = [](std::string_view words) {
    return std::max(phrases::refusal.prefix_of(words), phrases::gap_in_sources.prefix_of(words));
  };
  // Every round drops an opening. The bound keeps a long run of them from taking square time.
  for (int round = 0; round < 12 && !text.empty(); ++round) {
    const std::size_t conceded = concession.prefix_of(text);
    if (is_opinion(text)) {
      text = "";
    } else if (const std::size_t frame =
                   std::max(phrases::frame.prefix_of(text), phrases::hedge.prefix_of(text))) {
      text = scan::trim(text.substr(frame));
    } else if (const std::size_t declined = declining(text.substr(conceded))) {
      statement.declines = true;
      const std::size_t comma = text.find(", ", conceded + declined);
      text = conceded > 0 && comma != std::string_view::npos
                 ? text.substr(comma + 2)
                 : after_turn(text, conceded + declined);
    } else if (const std::size_t courtesy = std::max(phrases::courtesy.prefix_of(text),
                                                     phrases::remark_on_sources.prefix_of(text))) {
      text = after_turn(text, courtesy);
    } else if (const std::size_t announcement = phrases::announcement.prefix_of(text)) {
      statement.announced = true;
      text = announced_in(text.substr(announcement));
    } else {
      break;
    }
  }
  if (!scan::has_words(text)) return statement;
  statement.text = without_asides(text.size() < sentence.size() ? capitalised(text) : text);
  if (is_rhetorical && statement.text.ends_with('?')) statement.text.back() = '.';
  return statement;
}

std::string capitalised(std::string_view text) {
  std::string result(text);
  const std::string_view word = scan::word_at(text, 0);
  if (!word.empty() && word[0] >= 'a' && word[0] <= 'z' && scan::ascii_lower(word) == word) {
    result[0] -= 'a' - 'A';
  }
  return result;
}

}  // namespace assay
