#include "assay/text/scan.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

namespace assay::scan {
namespace {

constexpr char32_t replacement = 0xFFFD;
constexpr std::size_t longest_char = 4;

UChar32 icu_code(char32_t code) { return static_cast<UChar32>(code); }

}  // namespace

Char char_at(std::string_view text, std::size_t at) {
  if (at >= text.size()) return {};
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data() + at);
  if (bytes[0] < 0x80) return {bytes[0], 1};
  const std::size_t available = std::min(longest_char, text.size() - at);
  std::size_t size = 0;
  UChar32 code = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
  U8_NEXT(bytes, size, available, code);
  return code < 0 ? Char{replacement, 1} : Char{static_cast<char32_t>(code), size};
}

Char char_before(std::string_view text, std::size_t at) {
  if (at == 0) return {};
  std::size_t size = 1;
  while (size < std::min(longest_char, at) && U8_IS_TRAIL(text[at - size])) ++size;
  const Char found = char_at(text, at - size);
  return found.size == size ? found : Char{replacement, 1};
}

bool is_space(char32_t code) {
  if (code < 0x80) return code == ' ' || (code >= '\t' && code <= '\r');
  return u_isUWhiteSpace(icu_code(code)) != 0 || is_one_of(code, U"\u200B\uFEFF");
}

bool is_letter(char32_t code) {
  if (code < 0x80) return is_lower(code) || is_upper(code);
  return (U_GET_GC_MASK(icu_code(code)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

bool is_upper(char32_t code) {
  return code < 0x80 ? code >= 'A' && code <= 'Z' : u_isupper(icu_code(code)) != 0;
}

bool is_lower(char32_t code) {
  return code < 0x80 ? code >= 'a' && code <= 'z' : u_islower(icu_code(code)) != 0;
}

bool is_unspaced(char32_t code) {
  return (code >= 0x3001 && code <= 0x30FF) || (code >= 0x3400 && code <= 0x9FFF) ||
         (code >= 0xFF01 && code <= 0xFF9F) || (code >= 0x20000 && code <= 0x3FFFF);
}

Span trim(std::string_view text, Span span) {
  const std::string_view inside = span.of(text);
  const std::size_t lead = skip(inside, 0, is_space);
  const std::size_t end = std::max(lead, skip_back(inside, inside.size(), is_space));
  return {span.begin + lead, span.begin + end};
}

std::string_view trim(std::string_view text) { return trim(text, {0, text.size()}).of(text); }

std::string_view word_at(std::string_view text, std::size_t at) {
  return Span{at, skip(text, at, is_alnum)}.of(text);
}

std::string_view word_before(std::string_view text, std::size_t at) {
  return Span{skip_back(text, at, is_alnum), at}.of(text);
}

bool has_words(std::string_view text) {
  return skip(text, 0, [](char32_t code) { return !is_alnum(code); }) < text.size();
}

std::string ascii_lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string on_one_line(std::string_view text) {
  std::string line;
  line.reserve(text.size());
  for (std::size_t at = skip(text, 0, is_space); at < text.size();) {
    const std::size_t end = skip(text, at, [](char32_t code) { return !is_space(code); });
    const std::size_t next = skip(text, end, is_space);
    line += Span{at, end}.of(text);
    const bool unspaced_wrap = is_unspaced(char_before(text, end).code) &&
                               is_unspaced(char_at(text, next).code) && text[end] == '\n';
    if (next < text.size() && !unspaced_wrap) line += ' ';
    at = next;
  }
  return line;
}

WordSet::WordSet(std::string_view words) {
  for (std::size_t at = 0; at < words.size();) {
    const std::size_t end = std::min(words.find(' ', at), words.size());
    if (end > at) words_.insert(Span{at, end}.of(words));
    at = end + 1;
  }
}

bool WordSet::has(std::string_view word) const { return words_.contains(ascii_lower(word)); }

}  // namespace assay::scan
