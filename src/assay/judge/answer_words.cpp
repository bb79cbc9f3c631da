#include "assay/judge/answer_words.h"

#include <algorithm>
#include <ranges>

#include "assay/text/scan.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

const scan::WordSet fillers(
    "a about actually also alternatively am an and answer are around as at be been believe by "
    "could "
    "d did dr either final for from guess had has he her his i in is it its know ll m may maybe "
    "might "
    "mr mrs of on or perhaps possibly probably re recall s say she sir so sure t that the their "
    "they "
    "think this to ve was well were with would 的 是 或 者 和 了");
const scan::WordSet denials("never no nor not t 不 非");

bool is_spaced_alnum(char32_t code) { return scan::is_alnum(code) && !scan::is_unspaced(code); }

std::string mark_for(std::string_view text, std::size_t at) {
  const auto [code, size] = scan::char_at(text, at);
  if (code == '\n') return ".";
  if (scan::is_one_of(code, U",;，、；")) return ",";
  if (scan::is_one_of(code, U"/|")) return "/";
  const bool joins_figures = scan::is_digit(scan::char_before(text, at).code) &&
                             scan::is_digit(scan::char_at(text, at + size).code);
  return scan::is_one_of(code, U"-–") && joins_figures ? "-" : "";
}

// One letter added, dropped or changed inside a long name.
bool is_misspelt(std::string_view one, std::string_view other) {
  constexpr std::size_t shortest = 7;
  if (one.size() > other.size()) std::swap(one, other);
  if (other.size() < shortest || other.size() > one.size() + 1 || one.empty() ||
      one[0] != other[0] || one.back() != other.back())
    return false;
  const std::size_t same = std::ranges::mismatch(one, other).in1 - one.begin();
  return same < one.size() &&
         one.substr(same + 1 - (other.size() - one.size())) == other.substr(same + 1);
}

bool names_month_of(const Word& name, const std::vector<Date>& dates) {
  const std::vector<Date> named = find_dates("1 " + name.text);
  return !named.empty() && std::ranges::count(dates, named[0].month, &Date::month) > 0;
}

bool gives(const Word& said, const Word& wanted) {
  if (wanted.number) {
    const auto is_in_year = [&](const Date& date) { return date.year == wanted.number->value; };
    return said.number ? said.number->rounds_to(*wanted.number)
                       : std::ranges::any_of(said.dates, is_in_year);
  }
  for (const Date& date : wanted.dates) {
    const auto agrees = [&](const Date& other) {
      return other.month == date.month && (date.day == 0 || other.day == date.day) &&
             (date.year == 0 || other.year == date.year);
    };
    if (std::ranges::any_of(said.dates, agrees)) return true;
  }
  if (wanted.is_quantity()) return false;
  if (said.is_quantity()) return !said.dates.empty() && names_month_of(wanted, said.dates);
  return said.text == wanted.text || said.text == wanted.text + "s" ||
         said.text + "s" == wanted.text ||
         (wanted.has_capital && is_misspelt(said.text, wanted.text));
}

Words needed_of(const Words& answer) {
  const auto kept = [&](const auto& test) {
    Words words;
    std::ranges::copy_if(answer, std::back_inserter(words), test);
    return words;
  };
  const auto is_middle_initial = [&](const Word& word) {
    return word.text.size() == 1 && word.has_capital && &word != &answer.back();
  };
  // "Vitamin A" and "Charles I" end in a letter that counts.
  const auto counts = [&](const Word& word) {
    return !is_middle_initial(word) &&
           (word.has_content() || (word.text.size() == 1 && word.has_capital));
  };
  Words words = kept([&](const Word& word) { return counts(word) && !word.is_given; });
  if (words.empty()) words = kept(counts);
  if (words.empty()) words = kept([](const Word& word) { return !word.is_mark; });
  // A number's unit may be left out.
  constexpr std::array<std::string_view, 2> signs = {"%", "percent"};
  if (words.size() == 2 && words[0].number && std::ranges::count(signs, words[1].text) > 0)
    words.pop_back();
  return words;
}

std::string initials_of(std::span<const Word> words) {
  std::string letters;
  for (const Word& word : words) {
    if (word.has_content() || word.is_all_capitals) letters += word.text.front();
  }
  return letters;
}

// As against the letter in "Vitamin A" or "Charles I".
bool is_article_or_pronoun(const Words& said, std::size_t at) {
  if (at + 1 == said.size() || said[at + 1].is_mark) return false;
  if (at > 0 && said[at - 1].has_content()) return false;
  const bool opens_sentence = at == 0 || said[at - 1].is_mark;
  return said[at].text == "i" || (said[at].text == "a" && said[at + 1].has_content() &&
                                  (opens_sentence || !said[at].has_capital));
}

// The end of the shortest run from `begin` that gives `all_needed`, or 0.
std::size_t end_of_match(const Words& said, std::size_t begin, const Words& all_needed) {
  if (std::ranges::none_of(all_needed, [&](const Word& word) { return gives(said[begin], word); }))
    return 0;
  Words needed = all_needed;
  const std::size_t last = std::min(said.size(), begin + 2 * needed.size() + 2);
  for (std::size_t i = begin; i < last; ++i) {
    const auto found =
        std::ranges::find_if(needed, [&](const Word& word) { return gives(said[i], word); });
    if (found != needed.end() && (needed.size() > 1 || !is_article_or_pronoun(said, i))) {
      needed.erase(found);
    } else if (i == begin || said[i].text == "or" || said[i].text == ".") {
      return 0;
    }
    if (needed.empty()) return i + 1;
  }
  return 0;
}

std::size_t end_of_acronym(const Words& said, std::size_t begin, const Words& answer) {
  constexpr std::size_t shortest = 2;
  const Word& first = said[begin];
  const bool is_name = std::ranges::all_of(
      answer, [](const Word& word) { return word.has_capital || !word.has_content(); });
  if (is_name && first.is_all_capitals && first.text.size() >= shortest &&
      first.text == initials_of(answer))
    return begin + 1;
  if (answer.size() != 1 || !answer[0].is_all_capitals || answer[0].text.size() < shortest ||
      !first.has_capital)
    return 0;
  for (std::size_t end = begin + 1; end <= std::min(said.size(), begin + 2 * answer[0].text.size());
       ++end) {
    if (said[end - 1].is_mark || (said[end - 1].has_content() && !said[end - 1].has_capital))
      return 0;
    if (initials_of(std::span(said).subspan(begin, end - begin)) == answer[0].text) return end;
  }
  return 0;
}

bool is_denied(const Words& said, std::size_t begin) {
  for (const Word& word : std::views::reverse(std::span(said).first(begin))) {
    if (denials.has(word.text)) return true;
    if (word.is_mark || (word.has_content() && !word.is_given)) break;
  }
  return false;
}

}  // namespace

bool Word::has_content() const { return !is_mark && !fillers.has(text); }

Words words_in(std::string_view text) {
  const std::vector<Date> dates = find_dates(text);
  const std::vector<Number> numbers = find_numbers(text);
  auto date = dates.begin();
  auto number = numbers.begin();
  Words words;
  for (std::size_t at = 0; at < text.size();) {
    while (number != numbers.end() && number->span.begin < at) ++number;
    const auto [code, size] = scan::char_at(text, at);
    std::size_t end = std::max(at + size, scan::skip(text, at, is_spaced_alnum));
    Word word{.has_capital = scan::is_upper(code)};
    for (; date != dates.end() && date->span.begin <= at; ++date) {
      word.dates.push_back(*date);
      end = std::max(end, date->span.end);
    }
    if (word.dates.empty() && number != numbers.end() && number->span.begin == at) {
      word.number = *number;
      end = number->span.end;
    }
    const std::string_view written = Span{at, end}.of(text);
    word.is_mark = !scan::is_alnum(code) && !word.is_quantity();
    word.is_all_capitals = scan::skip(written, 0, scan::is_upper) == written.size();
    word.text = word.is_mark ? mark_for(text, at) : title_key(written);
    if (!word.text.empty()) words.push_back(std::move(word));
    at = end;
  }
  return words;
}

void mark_given(Words& words, const Words& question) {
  for (Word& word : words)
    word.is_given = !word.is_mark && std::ranges::count(question, word.text, &Word::text) > 0;
}

bool is_same_text(const Words& one, const Words& other) {
  const auto is_word = [](const Word& word) { return !word.is_mark; };
  return std::ranges::any_of(one, is_word) &&
         std::ranges::equal(std::views::filter(one, is_word), std::views::filter(other, is_word),
                            {}, &Word::text, &Word::text);
}

std::vector<Span> find_answer(const Words& said, const Words& answer) {
  const Words needed = needed_of(answer);
  std::vector<Span> matches;
  for (std::size_t begin = 0; begin < said.size() && !needed.empty(); ++begin) {
    const std::size_t end =
        std::max(end_of_match(said, begin, needed), end_of_acronym(said, begin, answer));
    if (end > 0 && !is_denied(said, begin)) matches.push_back({begin, end});
  }
  return matches;
}

}  // namespace assay
