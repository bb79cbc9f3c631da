#include "assay/io/input/single_document.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "assay/io/encoding.h"
#include "assay/io/input/table_document.h"
#include "assay/io/pages/converters.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

constexpr std::size_t longest_title_line = 160;

bool has_year(std::string_view text) { return std::ranges::any_of(content_terms(text), is_year); }

bool adds_to(std::string_view text, std::string_view title) {
  return !std::ranges::includes(content_terms(title), content_terms(text));
}

bool is_title_line(const Unit& unit) {
  static const Pattern unfit("(?<!\\b(?:inc|ltd|corp|co|plc))[.!?:;。：]$|^[\\[{]");
  const bool stands_alone =
      unit.kind == UnitKind::sentence && !unit.starts_item && !unfit.occurs_in(unit.text);
  return unit.text.size() <= longest_title_line && (unit.kind == UnitKind::heading || stands_alone);
}

// The lines of a cover or a letterhead, such as a company's name over "Annual report 2021".
std::vector<std::string> opening_lines(std::string_view text, bool has_pages) {
  constexpr std::size_t opening_bytes = 2000;
  constexpr std::size_t most_lines = 3;
  const std::vector<Unit> units =
      read_units(text.substr(0, valid_utf8_prefix(text.substr(0, opening_bytes))));
  std::vector<std::string> lines;
  std::size_t count = 0;
  for (; count < std::min(units.size(), most_lines) && is_title_line(units[count]); ++count) {
    const Unit& unit = units[count];
    const bool heads_table =
        count + 1 < units.size() && units[count + 1].kind == UnitKind::table_row;
    const bool heads_section = count > 0 && unit.kind == UnitKind::heading &&
                               count + 1 < units.size() && !is_title_line(units[count + 1]) &&
                               !has_year(unit.text);
    if (heads_table || heads_section) break;
    if (unit.text.starts_with("title: ")) {  // front matter
      return {std::string(scan::trim(std::string_view(unit.text).substr(6)))};
    }
    lines.push_back(unit.text);
  }
  // A report without a dated cover says in its first sentence whose it is, and of what year.
  const auto sentence =
      std::ranges::find(std::span(units).subspan(count), UnitKind::sentence, &Unit::kind);
  if (has_pages && sentence != std::span(units).end() &&
      sentence->text.size() <= longest_title_line && std::ranges::none_of(lines, has_year) &&
      has_year(sentence->text)) {
    lines.push_back(sentence->text);
  }
  return lines;
}

void give_title(Document& document, const std::string& property) {
  static const Pattern placeholder(
      R"(^\(?(?:untitled|anonymous|unspecified|(?:word )?document ?\d*\)?$|microsoft word - )|\.\w{3,4}$)");
  std::vector<std::string> parts = opening_lines(document.text, document.start.page > 0);
  if (!parts.empty()) document.aliases.push_back(parts.front());
  // Properties are often left over from last year's file, so a dated opening outranks them.
  if (scan::has_words(property) && !placeholder.occurs_in(property)) {
    document.aliases.push_back(property);
    const bool may_be_stale = has_year(property) && std::ranges::any_of(parts, has_year);
    if (!may_be_stale && adds_to(property, fmt::format("{}", fmt::join(parts, " ")))) {
      std::erase_if(parts, [&](const std::string& line) { return !adds_to(line, property); });
      parts.insert(parts.begin(), property);
    }
  }
  std::string stem = stem_of(document.source);
  std::ranges::replace(stem, '_', ' ');
  document.aliases.push_back(stem);
  if (parts.empty() || (has_year(stem) && std::ranges::none_of(parts, has_year)))
    parts.push_back(stem);
  document.title = fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Converted read_text(ByteStream& stream, Format format) {
  const std::string& name = stream.name();
  if (format == Format::pdf) return convert_pdf(name, stream.rest(limits::binary_bytes));
  if (format == Format::docx) return convert_docx(name, stream.rest(limits::binary_bytes));
  if (format == Format::html) return convert_html(name, stream.rest());
  return {.text = FileDecoder().decode(stream.rest(), name)};
}

Document read_single_document(ByteStream& stream, Format format) {
  Converted converted = read_text(stream, format);
  Document document{.source = stream.name(),
                    .text = std::move(converted.text),
                    .start = {.page = format == Format::pdf ? 1U : 0U}};
  if (format == Format::table) read_as_table(document);
  if (format == Format::table || format == Format::json) {
    document.aliases = {stem_of(document.source)};
    if (document.title.empty()) document.title = document.aliases[0];
  } else {
    give_title(document, converted.title);
  }
  return document;
}

}  // namespace assay
