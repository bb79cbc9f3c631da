#include "assay/io/lenient_json.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/io/json_builder.h"
#include "assay/io/limits.h"

namespace assay {
namespace {

constexpr std::size_t escape_size = 6;  // of \uXXXX

// 0xD800 or 0xDC00 if `text` opens with the escape of that half of a pair.
unsigned surrogate_half(std::string_view text) {
  if (text.size() < escape_size || !text.starts_with("\\u")) return 0;
  unsigned code = 0;
  std::from_chars(text.data() + 2, text.data() + escape_size, code, 16);
  return (code & 0xF800U) == 0xD800 ? code & 0xFC00U : 0;
}

// Each of these copies what opens `text`, mended, and returns its size.

std::size_t copy_string(std::string_view text, std::string& out) {
  out += '"';
  std::size_t at = 1;
  while (at < text.size() && text[at] != '"') {
    std::size_t size = 2;
    if (text[at] != '\\') {
      for (size = 1; at + size < text.size() && text[at + size] != '"' && text[at + size] != '\\';)
        ++size;
    }
    const unsigned half = surrogate_half(text.substr(at));
    if (half == 0xD800 && surrogate_half(text.substr(at + escape_size)) == 0xDC00) {
      size = 2 * escape_size;
    } else if (half != 0) {
      out += "\\ufffd";
      at += escape_size;
      continue;
    }
    out += text.substr(at, size);
    at += size;
  }
  if (at < text.size()) out += '"';
  return at + 1;
}

std::size_t copy_literal(std::string_view text, std::string& out) {
  const std::string_view word = text.substr(0, text.find_first_of(",:]}[{\" \t\r\n", 1));
  const bool is_integer =
      word.size() > 1 && word.find_first_not_of("-0123456789") == std::string_view::npos;
  if (word == "NaN" || word == "Infinity" || word == "-Infinity") {
    out += "null";
  } else if (is_integer && !ascii::parse<std::int64_t>(word) &&
             !ascii::parse<std::uint64_t>(word)) {
    out += fmt::format("\"{}\"", word);
  } else {
    out += word;
  }
  return word.size();
}

std::string mended(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  int depth = 0;
  for (std::size_t at = 0; at < text.size();) {
    const char next = text[at];
    if (next == '{' || next == '[') ++depth;
    if (next == '}' || next == ']') --depth;
    if (depth > limits::json_depth) {
      throw Error("the JSON is more than {} levels deep; flatten it", limits::json_depth);
    }
    if (next == '"') {
      at += copy_string(text.substr(at), out);
    } else if (std::string_view(",:]}[{ \t\r\n").find(next) == std::string_view::npos) {
      at += copy_literal(text.substr(at), out);
    } else {
      out += text[at++];
    }
  }
  return out;
}

// The library's message, without its codes and without its copy of the text.
std::string cause_in(std::string_view message) {
  if (message.find("unexpected end of input") != std::string_view::npos ||
      message.find("missing closing quote") != std::string_view::npos) {
    return "it ends too soon";
  }
  const std::size_t dash = message.find(" - ");
  message.remove_prefix(dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3);
  return std::string(message.substr(0, message.find("; last read")));
}

}  // namespace

Json parse_json(std::string_view text, std::size_t first_line) {
  const std::string json = mended(text);
  try {
    Json value;
    JsonBuilder builder(value);
    Json::sax_parse(json, &builder);
    return value;
  } catch (const Json::parse_error& error) {
    const std::string_view before = std::string_view(json).substr(0, error.byte - 1);
    const std::size_t lines = std::ranges::count(before, '\n');
    throw Error(
        "not valid JSON at {}column {} ({}); mend it, and keep one JSON object on each line",
        lines == 0 ? "" : fmt::format("line {}, ", first_line + lines),
        before.size() - before.rfind('\n'), cause_in(error.what()));
  } catch (const Json::out_of_range&) {
    throw Error("a number is too large for JSON; put it in quotes");
  }
}

}  // namespace assay
