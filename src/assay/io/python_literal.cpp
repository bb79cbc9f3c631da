#include "assay/io/python_literal.h"

#include <unicode/unistr.h>

#include <charconv>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

// Each of these takes what it reads from the front of `text`.

// After the backslash.
void append_escape(std::string_view& text, std::string& value) {
  constexpr std::string_view letters = "nrtbf\\'\"/";
  constexpr std::string_view meanings = "\n\r\t\b\f\\'\"/";
  constexpr std::string_view code_letters = "xuU";
  if (const std::size_t known = letters.find(text.front()); known != std::string_view::npos) {
    value += meanings[known];
    text.remove_prefix(1);
    return;
  }
  const std::size_t kind = code_letters.find(text.front());
  const std::size_t digits = kind == std::string_view::npos ? 0 : std::size_t{2} << kind;
  UChar32 code = 0;
  if (digits == 0 || text.size() <= digits ||
      std::from_chars(&text[1], text.data() + 1 + digits, code, 16).ptr !=
          text.data() + 1 + digits) {
    value += '\\';
    return;
  }
  icu::UnicodeString(code).toUTF8String(value);
  text.remove_prefix(1 + digits);
}

std::optional<std::string> read_string(std::string_view& text) {
  const char quote = text.front();
  std::string value;
  for (text.remove_prefix(1); !text.empty();) {
    const char next = text.front();
    text.remove_prefix(1);
    if (next == quote) return Json(value).dump();
    if (next == '\\' && !text.empty()) {
      append_escape(text, value);
    } else {
      value += next;
    }
  }
  return std::nullopt;
}

std::string_view read_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of("[]{}(),:='\" \t\r\n", 1));
  text.remove_prefix(word.size());
  if (word == "True") return "true";
  if (word == "False") return "false";
  return word == "None" || word == "nan" ? "null" : word;
}

// A word before "(" or "=" is part of an object, as in LangChain's `Document(page_content='…')`.
void append_word(std::string_view& text, std::string& json, std::string& closers) {
  const std::string_view word = read_word(text);
  if (!text.starts_with('(') && !text.starts_with('=')) {
    json += word;
    return;
  }
  if (text.starts_with('(')) closers += '}';
  json += text.starts_with('(') ? "{" : Json(word).dump() + ":";
  text.remove_prefix(1);
}

// Commas are dropped and put back, since NumPy prints none and Python allows one to spare.
std::optional<std::string> as_json(std::string_view text) {
  std::string json;
  std::string closers;  // what each open "(" ends with
  const auto is_gap = [](char32_t code) { return code == ',' || scan::is_space(code); };
  while (!(text = text.substr(scan::skip(text, 0, is_gap))).empty()) {
    const char next = text.front();
    const bool starts_value = next != ']' && next != '}' && next != ')' && next != ':';
    if (starts_value && !json.empty() && json.back() != '[' && json.back() != '{' &&
        json.back() != ':') {
      json += ',';
    }
    if (next == '\'' || next == '"') {
      const auto value = read_string(text);
      if (!value) return std::nullopt;
      json += *value;
    } else if (next == ')') {
      if (closers.empty()) return std::nullopt;
      json += closers.back();
      closers.pop_back();
      text.remove_prefix(1);
    } else if (scan::is_one_of(next, U"[]{}(:")) {
      if (next == '(') closers += ']';
      json += next == '(' ? '[' : next;
      text.remove_prefix(1);
    } else {
      append_word(text, json, closers);
    }
  }
  return json;
}

std::optional<Json> parsed(std::string_view json) {
  try {
    return parse_json(json, 1);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<Json> parse_list(std::string_view text) {
  text = ascii::trim(text);
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  if (auto list = parsed(text)) return list;
  const auto json = as_json(text);
  return json ? parsed(*json) : std::nullopt;
}

}  // namespace assay
