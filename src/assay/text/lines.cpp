#include "assay/text/lines.h"

#include <algorithm>
#include <span>

#include "assay/text/marks.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using namespace scan;

// The columns at which text is wrapped, in practice.
constexpr std::size_t narrowest_page = 50;
constexpr std::size_t widest_page = 130;
constexpr std::size_t lines_in_a_sentence = 6;

const WordSet joining_words(
    "a an the of and or but nor to by with from for at as that than which whose is are was were "
    "has have had its their his into between");

struct Line {
  Span span;
  std::string_view text;
  std::size_t columns = 0;
  bool ends_in_stop = false;
  bool has_stop = false;
};

bool is_line_end(char32_t code) {
  return code == '\n' || code == '\r' || code == '\f' || code == 0x2028 || code == 0x2029;
}

Line measure(std::string_view text, Span span) {
  Line line{span, span.of(text)};
  for (std::size_t at = 0; at < line.text.size() && line.columns <= widest_page;) {
    const Char c = char_at(line.text, at);
    line.columns += is_unspaced(c.code) ? 2 : 1;
    at += c.size;
  }
  const std::size_t end = skip_back(line.text, line.text.size(),
                                    [](char32_t code) { return is_one_of(code, U"\"'”’)」"); });
  line.ends_in_stop = is_one_of(char_before(line.text, end).code, U".!?。！？");
  line.has_stop = line.ends_in_stop || line.text.find(". ") != std::string_view::npos ||
                  line.text.find(".[") != std::string_view::npos ||
                  line.text.find("。") != std::string_view::npos;
  return line;
}

// "Anna: hello", "opening_hours: 9-5" or "passage 2:Text".
bool starts_with_label(std::string_view line) {
  const std::string_view near = line.substr(0, 40);
  const std::size_t end =
      skip(near, 0, [](char32_t code) { return !is_one_of(code, U":：,;，。"); });
  const Char colon = char_at(near, end);
  if (end == 0 || !is_one_of(colon.code, U":：")) return false;
  const char32_t next = char_at(line, end + colon.size).code;
  const bool is_time_or_address = colon.code == ':' && (is_digit(next) || next == '/');
  return !is_time_or_address && std::ranges::count(near.substr(0, end), ' ') < 4;
}

bool starts_entry(const Line& line, const Line& previous) {
  if (list_marker_at(line.text, 0) || line.text.starts_with('|')) return true;
  if (!starts_with_label(line.text)) return false;
  return !is_lower(char_at(line.text, 0).code) || previous.ends_in_stop ||
         previous.columns < narrowest_page || starts_with_label(previous.text);
}

// Whether the first word of `next` would not have fitted on `line`.
bool is_full(const Line& line, const Line& next) {
  const std::size_t page = std::max(line.columns, next.columns);
  const std::size_t word = std::min(next.text.find(' '), std::size_t{20});
  return page <= widest_page && line.columns + word >= std::max(narrowest_page, page * 9 / 10);
}

bool wraps(const Line& line, std::span<const Line> following) {
  const Line& next = following.front();
  if (next.text.empty() || starts_entry(next, line)) return false;
  if (line.ends_in_stop) return line.columns <= widest_page;  // the stop itself is judged later

  const char32_t last = char_before(line.text, line.text.size()).code;
  const bool next_is_lower = is_lower(char_at(next.text, 0).code);
  if (is_one_of(last, U":：")) return next_is_lower && is_full(line, next);
  if (is_one_of(last, U"，、")) return true;
  if (last == ',') return next_is_lower || line.columns >= narrowest_page / 2;
  const std::string_view last_word = word_before(line.text, line.text.size());
  if (is_lower(char_at(last_word, 0).code) && joining_words.has(last_word)) return true;

  const auto near = following.first(std::min(following.size(), lines_in_a_sentence));
  const auto end =
      std::ranges::find_if(near, [](const Line& l) { return l.has_stop || l.text.empty(); });
  const bool reaches_stop = end != near.end() && end->has_stop;
  if (next_is_lower) return reaches_stop || is_full(line, next);
  return reaches_stop && is_full(line, next) && !starts_with_label(line.text);
}

}  // namespace

std::vector<Span> join_wrapped_lines(std::string_view text) {
  std::vector<Line> lines;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t end = skip(text, at, [](char32_t code) { return !is_line_end(code); });
    lines.push_back(measure(text, trim(text, {at, end})));
    at = end + (text.substr(end).starts_with("\r\n") ? 2 : char_at(text, end).size);
  }

  std::vector<Span> runs;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].text.empty()) continue;
    if (i > 0 && !lines[i - 1].text.empty() && wraps(lines[i - 1], std::span(lines).subspan(i))) {
      runs.back().end = lines[i].span.end;
    } else {
      runs.push_back(lines[i].span);
    }
  }
  return runs;
}

}  // namespace assay
