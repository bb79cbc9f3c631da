#include "assay/text/marks.h"

#include <algorithm>
#include <array>

#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

constexpr std::size_t longest_citation = 300;

const WordSet source_nouns(
    "passage passages source sources document documents doc docs context ref refs reference "
    "references citation citations snippet excerpt chunk");
const WordSet citation_fillers(
    "see also as per from in by and the according to based on mentioned stated described noted "
    "shown cited suggested not explicitly specified unspecified provided given needed step steps");
const WordSet before_values("is are equals returns interval range list array vector set");

int roman_value(std::string_view word) {
  constexpr std::array<std::string_view, 7> numerals{"ii", "iii", "iv", "v", "vi", "vii", "viii"};
  const auto* found = std::ranges::find(numerals, word);
  return found == numerals.end() ? 0 : static_cast<int>(found - numerals.begin()) + 2;
}

int ordinal_value(std::string_view word) {
  if (word.size() == 1 && word[0] >= 'a' && word[0] <= 'z') return word[0] - 'a' + 1;
  if (word.size() > 2 || skip(word, 0, is_digit) < word.size()) return roman_value(word);
  int value = 0;
  for (const char digit : word) value = value * 10 + (digit - '0');
  return value;
}

std::optional<ListMarker> ordinal_at(std::string_view text, std::size_t at) {
  const bool bracketed = char_at(text, at).code == '(';
  if (bracketed) ++at;
  const std::string_view word = word_at(text.substr(0, at + 8), at);
  const int number = ordinal_value(word);
  if (number == 0) return std::nullopt;
  const std::string_view rest = text.substr(at + word.size());
  for (const std::string_view suffix : {".)", ")", ".", "、"}) {
    if (!rest.starts_with(suffix) || (bracketed && suffix != ")")) continue;
    const std::size_t after = at + word.size() + suffix.size();
    const std::size_t end = skip(text, after, is_space);
    const char32_t next = char_at(text, end).code;
    if (end == text.size() || (end == after && !is_unspaced(next))) return std::nullopt;
    // "c. 1900" and "p. 12" are abbreviations.
    if (suffix == "." && !is_digit(char_at(word, 0).code) && is_digit(next)) return std::nullopt;
    return ListMarker{end, number, suffix};
  }
  return std::nullopt;
}

// "1", "1, 2" or "3-5". A year, a decimal or a zero is a value.
bool is_reference_numbers(std::string_view inside) {
  const auto is_separator = [](char32_t code) { return is_one_of(code, U",;-– ，、"); };
  std::size_t at = 0;
  do {
    const std::size_t end = skip(inside, at, is_digit);
    if (end == at || end - at > 3 || inside[at] == '0') return false;
    at = skip(inside, end, is_separator);
  } while (at < inside.size());
  return true;
}

// "Passage 2", "as stated in passages 1 and 3" or "Source: anything".
bool names_source(std::string_view inside) {
  const auto is_separator = [](char32_t code) { return !is_alnum(code); };
  if (inside.starts_with("来源") || inside.starts_with("出典")) return true;
  bool named = false;
  for (std::size_t at = skip(inside, 0, is_separator); at < inside.size();) {
    std::string_view word = word_at(inside, at);
    const std::size_t end = at + word.size();
    word.remove_suffix(word.size() - skip_back(word, word.size(), is_digit));
    if (source_nouns.has(word)) {
      if (char_at(inside, end).code == ':') return true;
      named = true;
    } else if (word.empty() ? !named : !citation_fillers.has(word)) {
      return false;
    }
    at = skip(inside, end, is_separator);
  }
  return named;
}

bool follows_as_value(std::string_view text, Span mark) {
  if (text[mark.begin] != '[' || !is_digit(char_at(text, mark.begin + 1).code)) return false;
  const std::size_t before = skip_back(text, mark.begin, is_space);
  return char_before(text, before).code == '=' ||
         (before < mark.begin && before_values.has(word_before(text, before)));
}

std::optional<Span> source_label(std::string_view sentence) {
  const std::string_view noun = word_at(sentence, 0);
  if (!source_nouns.has(noun)) return std::nullopt;
  const std::size_t number = skip(sentence, noun.size(), is_space);
  const std::size_t end = skip(sentence, number, is_digit);
  if (end == number || char_at(sentence, end).code != ':') return std::nullopt;
  return Span{0, end + 1};
}

}  // namespace

bool is_bullet(char32_t code) { return code > 0x7F && is_one_of(code, U"•◦‣⁃▪▫■□●○◆►▸➢➤✓✔\uF0B7"); }

std::optional<ListMarker> list_marker_at(std::string_view text, std::size_t at) {
  const Char first = char_at(text, at);
  const bool dash =
      is_one_of(first.code, U"-*+–·") && is_space(char_at(text, at + first.size).code);
  if (!dash && !is_bullet(first.code) && first.code != U'・') return ordinal_at(text, at);
  const std::size_t end = skip(text, at + first.size, is_space);
  if (end == text.size()) return std::nullopt;
  return ordinal_at(text, end).value_or(ListMarker{.end = end});
}

std::optional<std::size_t> citation_end(std::string_view text, std::size_t at) {
  constexpr std::u32string_view openers = U"[(【（";
  constexpr std::u32string_view closers = U"])】）";
  const Char open = char_at(text, at);
  const std::size_t kind = openers.find(open.code);
  if (kind == std::u32string_view::npos) return std::nullopt;

  const std::string_view near = text.substr(at + open.size, longest_citation);
  const std::size_t size = skip(near, 0, [&](char32_t code) {
    return code != open.code && code != closers[kind] && code != '\n';
  });
  const Char close = char_at(near, size);
  if (close.code != closers[kind]) return std::nullopt;

  const std::string_view inside = near.substr(0, size);
  const bool square = is_one_of(open.code, U"[【");
  const bool is_note = inside.starts_with('^') || inside.find("†") != std::string_view::npos;
  if (!(square && (is_note || is_reference_numbers(inside))) && !names_source(inside)) {
    return std::nullopt;
  }
  return at + open.size + size + close.size;
}

std::vector<Span> find_citations(std::string_view sentence) {
  std::vector<Span> marks;
  if (const auto label = source_label(sentence)) marks.push_back(*label);
  const auto is_plain = [](char32_t code) {
    return code != '[' && code != '(' && code != U'【' && code != U'（';
  };
  for (std::size_t at = skip(sentence, 0, is_plain); at < sentence.size();) {
    const auto end = citation_end(sentence, at);
    if (end && !follows_as_value(sentence, {at, *end})) marks.push_back({at, *end});
    at = skip(sentence, end.value_or(at + char_at(sentence, at).size), is_plain);
  }
  return marks;
}

}  // namespace assay
