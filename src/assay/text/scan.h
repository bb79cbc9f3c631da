#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_set>

#include "assay/text/span.h"

// Small steps through UTF-8 text, by byte position. A malformed byte reads as U+FFFD.
namespace assay::scan {

struct Char {
  char32_t code = 0;
  std::size_t size = 0;  // 0 outside the text
};

Char char_at(std::string_view text, std::size_t at);
Char char_before(std::string_view text, std::size_t at);

bool is_space(char32_t code);
bool is_letter(char32_t code);
bool is_upper(char32_t code);
bool is_lower(char32_t code);
// Of Chinese or Japanese, which put no spaces between words. Their punctuation counts.
bool is_unspaced(char32_t code);
inline bool is_digit(char32_t code) { return code >= '0' && code <= '9'; }
inline bool is_alnum(char32_t code) { return is_digit(code) || is_letter(code); }
inline bool is_one_of(char32_t code, std::u32string_view codes) {
  return codes.find(code) != std::u32string_view::npos;
}

// The first position from `at` whose character fails `test`.
template <typename Test>
std::size_t skip(std::string_view text, std::size_t at, const Test& test) {
  for (Char c = char_at(text, at); c.size > 0 && test(c.code); c = char_at(text, at)) at += c.size;
  return at;
}

template <typename Test>
std::size_t skip_back(std::string_view text, std::size_t at, const Test& test) {
  for (Char c = char_before(text, at); c.size > 0 && test(c.code); c = char_before(text, at)) {
    at -= c.size;
  }
  return at;
}

Span trim(std::string_view text, Span span);
std::string_view trim(std::string_view text);

// The letters and digits that start at `at`, and those that end there.
std::string_view word_at(std::string_view text, std::size_t at);
std::string_view word_before(std::string_view text, std::size_t at);

bool has_words(std::string_view text);
std::string ascii_lower(std::string_view text);

// `text` with single spaces for its runs of white space, and none at its ends.
std::string on_one_line(std::string_view text);

class WordSet {
 public:
  // `words` is a literal: lower-case words between spaces.
  explicit WordSet(std::string_view words);
  // Ignores ASCII case.
  bool has(std::string_view word) const;

 private:
  std::unordered_set<std::string_view> words_;
};

}  // namespace assay::scan
