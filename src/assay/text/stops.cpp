#include "assay/text/stops.h"

#include <unicode/uchar.h>

#include <algorithm>

#include "assay/text/abbreviations.h"
#include "assay/text/marks.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

constexpr std::size_t longest_abbreviation = 24;

bool is_closer(char32_t code) { return is_one_of(code, U"\"'”’»)]}」』）》*_"); }
bool is_opener(char32_t code) { return is_one_of(code, U"\"'“‘«([`*_¿¡"); }
Ruling ends_if(bool condition) { return condition ? Ruling::ends : Ruling::continues; }

std::size_t skip_marks(std::string_view text, std::size_t at) {
  at = skip(text, at, is_stop_mark);
  while (text.substr(at).starts_with(" .") && !is_alnum(char_at(text, at + 2).code)) {
    at = skip(text, at + 1, is_stop_mark);
  }
  return at;
}

std::size_t skip_closers(std::string_view text, std::size_t at) {
  const std::size_t end = skip(text, at, is_closer);
  // Tokenised text sets them off with a space.
  for (const std::string_view closer : {" ''", " )", " ”"}) {
    if (text.substr(end).starts_with(closer) &&
        !is_alnum(char_at(text, end + closer.size()).code)) {
      return end + closer.size();
    }
  }
  return end;
}

std::size_t skip_citations(std::string_view text, std::size_t at) {
  while (const auto end = citation_end(text, skip(text, at, is_space))) {
    at = *end;
    if (char_at(text, at).code == ',' && citation_end(text, skip(text, at + 1, is_space))) ++at;
  }
  return at;
}

std::size_t skip_smiley(std::string_view text, std::size_t at) {
  const std::size_t start = skip(text, at, is_space);
  for (const std::string_view smiley : {":)", ":-)", ";)", ";-)", ":(", ":-(", ":D", ":P", "=)"}) {
    const std::size_t end = start + smiley.size();
    if (text.substr(start).starts_with(smiley) && !is_alnum(char_at(text, end).code)) return end;
  }
  return at;
}

// The word that a stop closes, with the stops inside it: "U.S".
Span closed_word(std::string_view text, std::size_t stop) {
  const std::size_t from = stop - std::min(stop, longest_abbreviation);
  const auto in_word = [](char32_t code) {
    return (is_alnum(code) && !is_unspaced(code)) || is_one_of(code, U".°'’&");
  };
  std::size_t begin = from + skip_back(text.substr(from), stop - from, in_word);
  begin = skip(text.substr(0, stop), begin, [](char32_t code) { return !is_alnum(code); });
  // In "today.Mr" the first stop lacks its space.
  const std::string_view last = word_before(text, stop);
  if (last.size() > 1 && classify_abbreviation(last) == Abbreviation::leading) {
    begin = stop - last.size();
  }
  return {begin, stop};
}

// The word at `at` when it is one that starts sentences, and is not an initial such as "A.".
bool starts_typically(std::string_view text, std::size_t at) {
  const std::string_view word = word_at(text, at);
  const char32_t after = char_at(text, at + word.size()).code;
  return is_typical_first_word(word) && !is_one_of(after, U".-@_(/");
}

// "world.Today" lacks a space; "example.com", "3.5" and "torch.Tensor" do not.
Ruling judge_unspaced(std::string_view text, const Stop& stop) {
  const char32_t before = char_before(text, stop.marks.begin).code;
  if (is_unspaced(before) && !is_digit(char_at(text, stop.next).code)) return Ruling::left_to_icu;
  if (is_upper(before)) return Ruling::continues;
  const std::string_view word = closed_word(text, stop.marks.begin).of(text);
  if (classify_abbreviation(word) == Abbreviation::leading) return Ruling::continues;
  const std::string_view next = word_at(text, stop.next);
  const bool is_title =
      is_upper(char_at(next, 0).code) && classify_abbreviation(next) == Abbreviation::leading;
  return ends_if(is_title || starts_typically(text, stop.next));
}

Ruling judge_full_stop(std::string_view text, const Stop& stop, std::size_t next_word) {
  const Span word = closed_word(text, stop.marks.begin);
  const char32_t next = char_at(text, next_word).code;
  const bool bracketed = is_one_of(char_at(text, stop.next).code, U"([");
  const bool capital = is_letter(next) && !is_lower(next) && !bracketed;
  switch (classify_abbreviation(word.of(text))) {
    case Abbreviation::leading:
      return Ruling::continues;
    case Abbreviation::in_name: {
      const bool is_label =
          word.size() == 1 && takes_label(word_before(text, skip_back(text, word.begin, is_space)));
      return ends_if(is_label ? capital : !bracketed && starts_typically(text, next_word));
    }
    case Abbreviation::trailing:
      return ends_if(capital);
    case Abbreviation::clock: {
      const bool is_time_zone = is_upper(char_at(text, next_word + 1).code);
      return ends_if(capital && !is_time_zone && !is_calendar_word(word_at(text, next_word)));
    }
    case Abbreviation::before_number:
      if (is_digit(next) || word_at(text, next_word).size() < 2) {
        return ends_if(starts_typically(text, next_word));
      }
      break;
    case Abbreviation::none:
      break;
  }
  // "in." is inches after a number.
  const bool after_number = is_digit(char_before(text, skip_back(text, word.begin, is_space)).code);
  if (word.of(text) == "in" && after_number) return ends_if(capital);
  return ends_if(word.size() != 1 || !is_lower(next) || !is_letter(char_at(text, word.begin).code));
}

// "Yahoo! in" and "Jeopardy! was" go on, while "Great! we left" has ended.
bool closes_name(std::string_view text, const Stop& stop) {
  static const WordSet verbs("is was has had and in");
  const std::string_view word = word_before(text, stop.marks.begin);
  if (stop.marks.size() > 1 || !is_upper(char_at(word, 0).code)) return false;
  const std::size_t before = skip_back(text, stop.marks.begin - word.size(), is_space);
  return is_alnum(char_before(text, before).code) || verbs.has(word_at(text, stop.next));
}

}  // namespace

bool is_stop_mark(char32_t code) {
  if (code < 0x80) return code == '.' || code == '!' || code == '?';
  return code == U'…' || u_hasBinaryProperty(static_cast<UChar32>(code), UCHAR_S_TERM) != 0;
}

Stop read_stop(std::string_view text, std::size_t at) {
  Stop stop{.marks = {at, skip_marks(text, at)}};
  stop.closed = skip_closers(text, stop.marks.end);
  stop.end = skip_smiley(text, skip_citations(text, stop.closed));
  stop.next = skip(text, stop.end, is_space);
  return stop;
}

Ruling judge_stop(std::string_view text, const Stop& stop) {
  const std::string_view marks = stop.marks.of(text);
  const bool closes = stop.closed > stop.marks.end;
  const char32_t follower = char_at(text, stop.next).code;
  if (is_one_of(follower, U",;:，、") || is_stop_mark(follower)) return Ruling::continues;
  if (closes && is_one_of(follower, U"とっ")) return Ruling::continues;  // 「…。」と言った

  const char32_t mark = char_at(marks, 0).code;
  if (!is_one_of(mark, U".!?…")) return stop.end > stop.closed ? Ruling::ends : Ruling::left_to_icu;
  if (stop.next == stop.closed) return judge_unspaced(text, stop);

  const std::size_t next_word = skip(text, stop.next, is_opener);
  const char32_t next = char_at(text, next_word).code;
  if (closes && (is_lower(next) || is_one_of(follower, U"-–—"))) return Ruling::continues;
  if (marks == ".") return judge_full_stop(text, stop, next_word);

  const auto dots = std::ranges::count(marks, '.');
  if (mark == U'…' || (dots >= 3 && marks.back() == '.')) {
    const bool is_omission = is_one_of(char_before(text, stop.marks.begin).code, U"[(");
    const bool capital = is_upper(next) && (dots > 3 || word_at(text, next_word) != "I");
    return ends_if(capital && !is_omission && stop.marks.begin > 0);
  }
  if (follower == '(' && is_digit(next)) return Ruling::continues;  // "Airplane! (1980)"
  return is_lower(next) && closes_name(text, stop) ? Ruling::continues : Ruling::left_to_icu;
}

}  // namespace assay
