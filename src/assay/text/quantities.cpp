#include "assay/text/quantities.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "assay/text/pattern.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

std::optional<double> value_of_word(std::string_view word) {
  static const std::map<std::string, double> values = {
      {"zero", 0},      {"one", 1},       {"two", 2},        {"three", 3},     {"four", 4},
      {"five", 5},      {"six", 6},       {"seven", 7},      {"eight", 8},     {"nine", 9},
      {"ten", 10},      {"eleven", 11},   {"twelve", 12},    {"thirteen", 13}, {"fourteen", 14},
      {"fifteen", 15},  {"sixteen", 16},  {"seventeen", 17}, {"eighteen", 18}, {"nineteen", 19},
      {"twenty", 20},   {"thirty", 30},   {"forty", 40},     {"fifty", 50},    {"sixty", 60},
      {"seventy", 70},  {"eighty", 80},   {"ninety", 90},    {"first", 1},     {"second", 2},
      {"third", 3},     {"fourth", 4},    {"fifth", 5},      {"sixth", 6},     {"seventh", 7},
      {"eighth", 8},    {"ninth", 9},     {"tenth", 10},     {"hundred", 100}, {"thousand", 1e3},
      {"million", 1e6}, {"billion", 1e9}, {"trillion", 1e12}};
  const auto entry = values.find(scan::ascii_lower(word));
  return entry == values.end() ? std::nullopt : std::optional(entry->second);
}

bool is_spaced_alnum(char32_t code) { return scan::is_alnum(code) && !scan::is_unspaced(code); }

std::optional<Number> digits_at(std::string_view text, std::size_t at) {
  static const Pattern digits(
      R"((?:[0-9]{1,3}(?:,[0-9]{3}(?![0-9])){1,9}|[0-9]{1,40})(?:\.[0-9]{1,40})?)");
  static const Pattern ordinal("(?:st|nd|rd|th)\\b");
  static const Pattern scale(
      "k\\b|bn\\b| ?(?:hundred|thousand|million|billion|trillion)\\b|[万亿]");
  if (!scan::is_digit(text[at])) return std::nullopt;
  Number number{{at, at + digits.prefix_of(text.substr(at))}};
  std::string plain(number.span.of(text));
  std::erase(plain, ',');
  number.value = std::stod(plain);
  if (const std::size_t point = plain.find('.'); point != std::string::npos)
    number.last_place = std::pow(10, -static_cast<double>(plain.size() - point - 1));
  const std::string_view rest = text.substr(number.span.end);
  if (const std::size_t size = scale.prefix_of(rest)) {
    static const std::map<std::string, double> marks = {
        {"k", 1e3}, {"bn", 1e9}, {"万", 1e4}, {"亿", 1e8}};
    const std::string word = scan::ascii_lower(scan::trim(rest.substr(0, size)));
    const double factor = marks.contains(word) ? marks.at(word) : value_of_word(word).value_or(1);
    number = {{at, number.span.end + size}, number.value * factor, number.last_place * factor};
  }
  number.span.end += ordinal.prefix_of(rest);
  const auto [sign, size] = scan::char_before(text, at);
  if (scan::is_one_of(sign, U"-−") && !scan::is_alnum(scan::char_before(text, at - size).code))
    number = {{at - size, number.span.end}, -number.value, number.last_place};
  return number;
}

// As "five" may follow "twenty" or "hundred", but not "six".
bool may_follow(double last, double next) {
  return next >= 100 || last >= 100 || (last >= 20 && next < 10);
}

std::optional<Number> words_at(std::string_view text, std::size_t at) {
  static const Pattern joint("(?: and |[ -])");
  std::optional<Number> number;
  double group = 0;  // below a thousand
  double whole = 0;
  double scale = 1e15;  // the last that went into `whole`
  std::optional<Number> before_and;
  for (double last = 1e15;;) {
    const std::string_view word = scan::word_at(text, at);
    const auto value = value_of_word(word);
    if (!value || !may_follow(last, *value)) return number;
    // "One million and two million" are two numbers.
    if (before_and && (*value == 100 ? group >= 100 : *value >= scale)) return before_and;
    group = *value < 100 ? group + *value : std::max(group, 1.0) * *value;
    if (*value > 100) {
      whole += std::exchange(group, 0);
      scale = *value;
      before_and.reset();
    }
    number = {{number ? number->span.begin : at, at + word.size()},
              whole + group,
              *value > 100 ? *value : 1};
    last = *value;
    const std::size_t gap = joint.prefix_of(text.substr(number->span.end));
    if (gap == 0 || (gap > 1 && last < 100)) return number;
    if (gap > 1 && !before_and) before_and = number;
    at = number->span.end + gap;
  }
}

// 0 if the name begins like none.
int month_in(std::string_view name) {
  constexpr std::array<std::string_view, 12> names = {"jan", "feb", "mar", "apr", "may", "jun",
                                                      "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto* const found = std::ranges::find(names, scan::ascii_lower(name.substr(0, 3)));
  return found == names.end() ? 0 : static_cast<int>(found - names.begin()) + 1;
}

struct DateForm {
  Pattern pattern;
  std::string_view order;  // of its groups
};

std::optional<Date> date_at(std::string_view text, std::size_t at, const DateForm& form) {
  constexpr std::size_t longest_date = 48;
  const std::string_view rest =
      text.substr(at, scan::skip(text, std::min(at + longest_date, text.size()), [](char32_t code) {
                        return code == 0xfffd;
                      }) - at);
  const std::size_t size = form.pattern.prefix_of(rest);
  if (size == 0) return std::nullopt;
  Date date{{at, at + size}};
  for (std::size_t i = 0; i < form.order.size(); ++i) {
    const std::string part(
        form.pattern.find(rest, static_cast<int>(i) + 1).value_or(Span()).of(rest));
    const int value = scan::is_digit(part.at(0)) ? std::stoi(part) : month_in(part);
    if (form.order[i] == 'y') date.year = value;
    if (form.order[i] == 'm') date.month = value;
    if (form.order[i] == 'd') date.day = value;
  }
  return date.month >= 1 && date.month <= 12 && date.day <= 31 ? std::optional(date) : std::nullopt;
}

}  // namespace

bool Number::rounds_to(const Number& other) const {
  const double places = (value - other.value) / other.last_place * (other.value < 0 ? -1 : 1);
  return places >= -0.5 - 1e-9 && places < (other.last_place == 1 ? 0.5 : 1) - 1e-9;
}

std::vector<Number> find_numbers(std::string_view text) {
  std::vector<Number> numbers;
  for (std::size_t at = 0; at < text.size();) {
    auto number = digits_at(text, at);
    if (!number) number = words_at(text, at);
    if (number) numbers.push_back(*number);
    at = number
             ? number->span.end
             : std::max(at + scan::char_at(text, at).size, scan::skip(text, at, is_spaced_alnum));
  }
  return numbers;
}

std::vector<Date> find_dates(std::string_view text) {
  static const std::string month =
      R"((jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?)";
  static const std::string day = R"(([0-9]{1,2})(?:st|nd|rd|th)?\b)";
  static const std::string year = R"((?:,|,? of| ,)?\s([0-9]{3,4})\b)";
  static const std::string figures = R"(([0-9]{1,2})[/.-]([0-9]{1,2})[/.-]([0-9]{4})\b)";
  static const std::array<DateForm, 10> forms = {{
      {Pattern(day + "(?: of)?\\s" + month + year), "dmy"},
      {Pattern(month + "\\s(?:the )?" + day + year), "mdy"},
      {Pattern("([0-9]{4})[-/年] ?([0-9]{1,2})[-/月] ?([0-9]{1,2})(?![0-9])日?"), "ymd"},
      {Pattern(figures), "dmy"},
      {Pattern(figures), "mdy"},
      {Pattern("([0-9]{4})年 ?([0-9]{1,2})月"), "ym"},
      {Pattern(month + year), "my"},
      {Pattern(day + "(?: of)?\\s" + month), "dm"},
      {Pattern(month + "\\s(?:the )?" + day), "md"},
      {Pattern("([0-9]{1,2})月 ?([0-9]{1,2})日"), "md"},
  }};
  std::vector<Date> dates;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = 0;
    // Far cheaper than trying each form.
    const bool may_open_date = scan::is_digit(text[at]) || month_in(text.substr(at)) != 0;
    for (const DateForm& form : forms) {
      const auto date = may_open_date ? date_at(text, at, form) : std::nullopt;
      if (!date || date->span.end < end) continue;
      dates.push_back(*date);
      end = date->span.end;
    }
    at = std::max({end, at + scan::char_at(text, at).size, scan::skip(text, at, is_spaced_alnum)});
  }
  return dates;
}

}  // namespace assay
