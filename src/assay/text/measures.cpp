#include "assay/text/measures.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "assay/text/measure_units.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

using Kind = Measure::Kind;

// Patterns take time to set up for each byte that they are given.
std::string_view next_few(std::string_view text, std::size_t at) {
  const std::size_t end = scan::skip(text, std::min(at + 32, text.size()),
                                     [](char32_t code) { return code == 0xfffd; });
  return text.substr(at, end - at);
}

void add_hedge(std::string_view text, Measure& measure) {
  // A phrase stands before any other that it ends with.
  static constexpr auto hedges =
      std::to_array<std::pair<std::string_view, Hedge>>({{"no more than ", Hedge::at_most},
                                                         {"not more than ", Hedge::at_most},
                                                         {"no less than ", Hedge::at_least},
                                                         {"not less than ", Hedge::at_least},
                                                         {"no fewer than ", Hedge::at_least},
                                                         {"just over ", Hedge::about},
                                                         {"just under ", Hedge::about},
                                                         {"about ", Hedge::about},
                                                         {"around ", Hedge::about},
                                                         {"approximately ", Hedge::about},
                                                         {"roughly ", Hedge::about},
                                                         {"an estimated ", Hedge::about},
                                                         {"some ", Hedge::about},
                                                         {"close to ", Hedge::about},
                                                         {"circa ", Hedge::about},
                                                         {"~", Hedge::about},
                                                         {"nearly ", Hedge::nearly},
                                                         {"almost ", Hedge::nearly},
                                                         {"more than ", Hedge::above},
                                                         {"greater than ", Hedge::above},
                                                         {"over ", Hedge::above},
                                                         {"above ", Hedge::above},
                                                         {"after ", Hedge::above},
                                                         {"at least ", Hedge::at_least},
                                                         {"less than ", Hedge::below},
                                                         {"fewer than ", Hedge::below},
                                                         {"under ", Hedge::below},
                                                         {"below ", Hedge::below},
                                                         {"before ", Hedge::below},
                                                         {"up to ", Hedge::at_most},
                                                         {"at most ", Hedge::at_most}});
  const std::size_t begin = measure.span.begin;
  const bool is_moment = measure.kind != Kind::count && measure.kind != Kind::amount;
  for (const auto& [words, hedge] : hedges) {
    if (words.size() > begin) continue;
    const std::size_t at = begin - words.size();
    if (scan::ascii_lower(text.substr(at, words.size())) != words) continue;
    if (scan::is_alnum(scan::char_before(text, at).code)) continue;
    if ((words == "after " || words == "before ") && !is_moment) continue;
    measure.hedge = hedge;
    measure.span.begin = at;
    return;
  }
}

std::optional<Measure> time_at(std::string_view text, std::size_t at) {
  static const Pattern clock(
      R"(([0-9]{1,2})(?:(?::[0-5]?[0-9]|\.[0-5][0-9])? ?[ap](?:\.m\.|m\b)|:[0-5]?[0-9](?![0-9]|:[0-9])))");
  const std::string_view rest = next_few(text, at);
  const std::string written = scan::ascii_lower(rest.substr(0, clock.prefix_of(rest)));
  if (written.empty() || scan::char_before(text, at).code == ':') return std::nullopt;
  std::size_t digits = 0;
  int hour = std::stoi(written, &digits);
  const bool has_minutes = written[digits] == ':' || written[digits] == '.';
  const int minute = has_minutes ? std::stoi(written.substr(digits + 1)) : 0;
  const bool has_half = written.find('m') != std::string::npos;
  if (hour > 24) return std::nullopt;
  if (has_half) hour = hour % 12 + (written.find('p') != std::string::npos ? 12 : 0);
  const Span span{at, at + written.size()};
  return Measure{.kind = Kind::time,
                 .span = span,
                 .number = {span, 60.0 * (hour % 24) + minute},
                 .is_either_half = !has_half && hour >= 1 && hour <= 12 && written[0] != '0'};
}

bool is_part_of_name(std::string_view text, Span span) {
  const auto [before, size] = scan::char_before(text, span.begin);
  return before == '-' && scan::is_upper(scan::char_before(text, span.begin - size).code) &&
         scan::is_digit(text[span.begin]);
}

// "One customer", "the second half", the 5 of "4 out of 5", and a column's "(USD million)".
bool is_no_figure(std::string_view text, Span span) {
  static const scan::WordSet loose_words("first one second third");
  static const scan::WordSet scales("billion million thousand trillion");
  const std::string before = scan::ascii_lower(
      text.substr(0, span.begin).substr(span.begin - std::min<std::size_t>(span.begin, 7)));
  return (loose_words.has(span.of(text)) && !unit_after(text.substr(span.end))) ||
         (scales.has(span.of(text)) && !before.ends_with(" a ") && before != "a ") ||
         before == "out of ";
}

// "$5m" and "€2 bn", but not "a $20 T-shirt".
void add_money_scale(std::string_view text, Measure& measure) {
  static const Pattern scale(R"((?! \p{L}[-&]\p{L}) ?(?:mn?|bn?|tn?)\b)");
  const std::string_view rest = next_few(text, measure.span.end);
  const std::size_t size = scale.prefix_of(rest);
  if (size == 0) return;
  const char letter = scan::ascii_lower(scan::trim(rest)).front();
  const double factor = std::pow(1000, 2 + std::string_view("mbt").find(letter));
  measure.number.value *= factor;
  measure.number.last_place *= factor;
  measure.span.end += size;
}

std::optional<Measure> measure_of(std::string_view text, const Number& number) {
  if (is_part_of_name(text, number.span) || is_no_figure(text, number.span)) return std::nullopt;
  Measure measure{.span = number.span, .number = number};
  const std::string_view written = number.span.of(text);
  const std::string_view rest = text.substr(number.span.end);
  const bool is_four_digits = written.size() == 4 && std::ranges::all_of(written, scan::is_digit);
  if (const auto currency = currency_before(text.substr(0, number.span.begin))) {
    measure.kind = Kind::amount;
    measure.unit = currency->unit;
    measure.span.begin -= currency->size;
    add_money_scale(text, measure);
    if (const auto again = unit_after(text.substr(measure.span.end));
        again && again->unit.dimension == measure.unit.dimension)
      measure.span.end += again->size;
  } else if (is_four_digits && written.ends_with('0') && scan::word_at(rest, 0) == "s") {
    measure.kind = Kind::decade;
    ++measure.span.end;
  } else if (const auto unit = unit_after(rest)) {
    measure.kind = Kind::amount;
    measure.unit = unit->unit;
    measure.span.end += unit->size;
  } else if (scan::is_letter(scan::char_at(rest, 0).code)) {
    return std::nullopt;
  } else if (is_four_digits && is_year(written)) {
    measure.kind = Kind::year;
  } else if (const auto terms = content_terms(scan::word_at(rest, scan::char_at(rest, 0).size));
             terms.size() == 1) {
    measure.counted = terms.front();
  }
  return measure;
}

// As in "1998 to 99", but not in "rose in 1998 to 99 people".
bool ends_years(const Measure& year, const Measure& count) {
  const double later = std::fmod(count.number.value - std::fmod(year.number.value, 100) + 100, 100);
  return count.counted.empty() && later >= 1 && later <= 20;
}

// The first of "10 to 15 km" takes the unit of the second, and the second of "1998–99" its century.
void join_range(std::string_view text, Measure& first, Measure& second) {
  static const scan::WordSet joints("- – — and or to");
  if (second.span.begin < first.span.end) return;
  const std::string_view joint = scan::trim(Span{first.span.end, second.span.begin}.of(text));
  if (joint.size() > 3 || !joints.has(joint)) return;
  first.is_in_range = second.is_in_range = true;
  const double scale = std::pow(1000, std::ceil(std::log10(second.number.last_place) / 3));
  if (first.number.last_place <= 1 && scale > 1 &&
      first.number.value * scale < second.number.value) {
    first.number.value *= scale;
    first.number.last_place *= scale;
  }
  if (first.kind == Kind::year && second.kind == Kind::count && second.span.size() == 2 &&
      (joint == "to" ? ends_years(first, second) : !scan::has_words(joint))) {
    second.kind = Kind::year;
    second.number.value += std::floor(first.number.value / 100) * 100;
    if (second.number.value < first.number.value - 50) second.number.value += 100;  // "1999–00"
  } else if (first.kind == Kind::count && second.kind == Kind::amount) {
    first.kind = Kind::amount;
    first.unit = second.unit;
  } else if (first.kind == Kind::amount && second.kind == Kind::count) {
    second.kind = Kind::amount;
    second.unit = first.unit;
  }
}

std::vector<Measure> dates_in(std::string_view text) {
  std::vector<Measure> measures;
  for (const Date& date : find_dates(text)) {
    if (date.span.of(text).ends_with("may") || date.span.of(text).starts_with("may")) continue;
    if (measures.empty() || measures.back().span.begin != date.span.begin)
      measures.push_back({.kind = Kind::date, .span = date.span});
    if (measures.back().span == date.span) measures.back().dates.push_back(date);
  }
  return measures;
}

}  // namespace

std::vector<Measure> find_measures(std::string_view text) {
  const std::vector<Measure> dates = dates_in(text);
  std::vector<Measure> measures;
  auto date = dates.begin();
  for (const Number& number : find_numbers(text)) {
    for (; date != dates.end() && date->span.begin <= number.span.begin; ++date)
      measures.push_back(*date);
    if (!measures.empty() && number.span.begin < measures.back().span.end) continue;
    auto measure = time_at(text, number.span.begin);
    if (!measure) measure = measure_of(text, number);
    if (measure) measures.push_back(std::move(*measure));
  }
  for (std::size_t i = 1; i < measures.size(); ++i) join_range(text, measures[i - 1], measures[i]);
  for (Measure& measure : measures) add_hedge(text, measure);
  return measures;
}

}  // namespace assay
