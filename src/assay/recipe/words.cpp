#include "assay/recipe/words.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "assay/base/error.h"
#include "assay/io/ascii.h"
#include "assay/text/replaced.h"

namespace assay {
namespace {

constexpr auto nowhere = std::string_view::npos;

// Gives the position of the closing quote.
std::size_t read_quoted(std::string_view text, std::size_t at, std::string& word) {
  const char quote = text[at];
  for (++at; at < text.size() && text[at] != quote; ++at) {
    const bool escapes = quote == '"' && text[at] == '\\' && at + 1 < text.size() &&
                         std::string_view("n\"\\").find(text[at + 1]) != nowhere;
    at += escapes ? 1 : 0;
    word += escapes && text[at] == 'n' ? '\n' : text[at];
  }
  if (at == text.size()) throw Error("a {} is not closed; add the other", quote);
  return at;
}

std::size_t edits_between(std::string_view one, std::string_view other) {
  std::vector<std::size_t> row(other.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : one) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t swap = diagonal + (letter == other[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({swap, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

CommandWords split_words(std::string_view text) {
  CommandWords words;
  bool is_within = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    // A backslash at the end of a line is a habit from the shell.
    const bool is_gap = ascii::white_space.find(text[at]) != nowhere ||
                        text.substr(at).starts_with("\\\n") ||
                        text.substr(at).starts_with("\\\r\n");
    if (!is_gap && !is_within) words.emplace_back();
    is_within = !is_gap;
    if (text[at] == '"' || text[at] == '\'') {
      at = read_quoted(text, at, words.back());
    } else if (is_within) {
      words.back() += text[at];
    }
  }
  return words;
}

std::string command_line(std::span<const std::string> words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool is_plain =
        !word.empty() && word.find_first_of(" \t\r\n\"'\\$`!&|;<>()[]{}*?#~") == nowhere;
    quoted.push_back(is_plain ? word : "'" + replaced(word, "'", R"('\'')") + "'");
  }
  return fmt::format("{}", fmt::join(quoted, " "));
}

std::string with_values(std::string_view word,
                        const std::function<std::string(const std::string&)>& value_of) {
  std::string result;
  while (!word.empty()) {
    std::size_t size = word.starts_with("$$") ? 2 : 1;
    if (word.starts_with("${")) {
      size = word.find('}') + 1;
      if (size == 0) throw Error("{} is not closed; add a }}, or write a $ as $$", word);
      result += value_of(std::string(word.substr(2, size - 3)));
    } else {
      result += word.starts_with('$') ? "$$" : word.substr(0, 1);
    }
    word.remove_prefix(size);
  }
  return result;
}

std::string escaped(std::string_view text) { return replaced(text, "$", "$$"); }

std::string unescaped(std::string_view text) { return replaced(text, "$$", "$"); }

std::optional<std::string> likely_meant(const std::string& name,
                                        std::span<const std::string> known) {
  if (known.empty()) return std::nullopt;
  const auto distance = [&](const std::string& each) { return edits_between(name, each); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= std::min(name.size() / 2, 2 + name.size() / 8)) return nearest;
  const auto longer = std::ranges::find_if(
      known, [&](const std::string& each) { return name.size() > 3 && each.starts_with(name); });
  return longer == known.end() ? std::nullopt : std::optional(*longer);
}

std::string advice_on(const std::string& name, std::span<const std::string> known) {
  if (known.empty()) return "remove it";
  if (const auto meant = likely_meant(name, known))
    return fmt::format(R"(did you mean "{}"?)", *meant);
  return fmt::format("choose one of {}", fmt::join(known, ", "));
}

}  // namespace assay
