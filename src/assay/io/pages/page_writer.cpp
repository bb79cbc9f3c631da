#include "assay/io/pages/page_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "assay/io/pages/table_text.h"
#include "assay/text/replaced.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

// On one line, without soft hyphens, and opening with nothing that Markdown would hide text under.
std::string as_words(std::string_view text) {
  constexpr std::string_view soft_hyphen = "\u00AD";
  const std::string line = replaced(scan::on_one_line(text), soft_hyphen, "");
  const bool opens_markup = line.starts_with("```") || line.starts_with("~~~") ||
                            line.starts_with('<') || line.starts_with("# ");
  return opens_markup ? '\\' + line : line;
}

}  // namespace

void PageWriter::start_block(bool is_item) {
  if (!std::exchange(in_sentence_, false) && !text_.empty()) {
    text_ += is_item && open_items_ > 0 ? "\n" : "\n\n";
  }
  if (!is_item) open_items_ = 0;
}

void PageWriter::heading(int level, std::string_view text) {
  if (!scan::has_words(text)) return;
  start_block();
  text_ += std::string(std::clamp(level, 1, 6), '#') + " " + as_words(text);
}

void PageWriter::paragraph(std::string_view text) {
  if (!scan::has_words(text)) return;
  start_block();
  std::string_view separator;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string line = as_words({part.begin(), part.end()});
    if (!line.empty()) text_.append(std::exchange(separator, "\n")).append(line);
  }
}

void PageWriter::item(std::size_t depth, std::size_t number, std::string_view text) {
  if (!scan::has_words(text)) return;
  start_block(/*is_item=*/true);
  depth = std::min(depth, open_items_);  // a deeper indent would read as code
  open_items_ = depth + 1;
  text_ += std::string(4 * depth, ' ') + (number == 0 ? "- " : fmt::format("{}. ", number));
  text_ += as_words(text);
}

void PageWriter::code(std::string_view text) {
  if (!scan::has_words(text)) return;
  std::string fence = "```";
  while (text.find(fence) != std::string_view::npos) fence += fence;
  start_block();
  text_ += fmt::format("{0}\n{1}\n{0}", fence, scan::trim(text));
}

void PageWriter::table(const Table& table) {
  const TableText parts = table_text(table);
  paragraph(parts.caption);
  for (const std::string& line : parts.loose_rows) item(0, 0, line);
  if (parts.markdown.empty()) return;
  start_block();
  text_ += parts.markdown;
}

void PageWriter::page_break(bool in_sentence) {
  text_ += in_sentence ? " \f" : "\n\n\f";
  in_sentence_ = in_sentence;
  open_items_ = 0;
}

std::string PageWriter::finish() && { return text_.empty() ? "" : std::move(text_) + "\n"; }

}  // namespace assay
